import { HPD_MODEL, HUNYUAN_MODEL, MINERU_MODEL } from '../api/modelCards';
import { DEFAULT_MODEL } from '../api/options';
import type { Family } from './family';
import { GRANITE_FAMILY } from './granite/family';
import { HPD_FAMILY } from './hpd/family';
import { HUNYUAN_FAMILY } from './hunyuan/family';
import { MINERU_FAMILY } from './mineru/family';
import { cardOf } from './store/identify';

/** Every card has a family, under the name on the card. */
const FAMILIES: Record<string, Family> = {
  [DEFAULT_MODEL]: GRANITE_FAMILY,
  [HPD_MODEL]: HPD_FAMILY,
  [HUNYUAN_MODEL]: HUNYUAN_FAMILY,
  [MINERU_MODEL]: MINERU_FAMILY,
};

/** The family of a hub name or a folder. It loads no weights, and makes no connection. */
export function familyOf(model: string): Family {
  return FAMILIES[cardOf(model).name];
}
