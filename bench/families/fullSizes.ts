import { join } from 'node:path';
import type { FullSize } from './fullSize';
import { HPD } from './hpd';
import { HUNYUAN } from './hunyuan';
import { MINERU } from './mineru';

/** The large families, by the name of each one's tiny checkpoint. */
export const FULL_SIZES: Record<string, FullSize> = { hpd: HPD, hunyuan: HUNYUAN, mineru: MINERU };

/** A large family takes the tokenizer of its tiny checkpoint. */
export function tinyTokenizer(name: string): string {
  return join(__dirname, '../../test/fixtures/families', name, 'tokenizer.json');
}
