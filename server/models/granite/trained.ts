import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { dflashSpec, type DFlashConfig } from '../../../kernels/dflashSpec';
import { Safetensors } from '../../../kernels/safetensors';
import { sha256 } from '../../util/files';
import type { DrafterFiles } from '../loading/languageModel';
import { DECODER } from './graphs';

/** What Pagefork has trained for this model. trained/README.md describes the files. */
export interface Trained {
  /** It changes with each training run. */
  key: string;
  /** The fork tokens' embeddings, and the layout branch's adapter. */
  forks: Safetensors;
  drafter: DrafterFiles;
}

export function openTrained(folder: string): Trained {
  const read = (part: string, name: string): string => readFileSync(join(folder, part, name), 'utf8');
  const weightsOf = (part: string): Safetensors => new Safetensors(join(folder, part, 'model.safetensors'));
  const runs = read('forks', 'run.json') + read('dflash', 'run.json');
  return {
    key: sha256(runs).slice(0, 8),
    forks: weightsOf('forks'),
    drafter: {
      spec: dflashSpec(JSON.parse(read('dflash', 'config.json')) as DFlashConfig, DECODER),
      weights: weightsOf('dflash'),
    },
  };
}
