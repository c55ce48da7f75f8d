import { DEFAULT_MODEL } from '../api/options';
import { BASE_PROFILE, type ModelProfile } from '../core/modelProfile';
import { GRANITE_REPAIRS } from './granite/repairs';
import { LONGEST_SIDE } from './granite/tiles';
import { cardOf } from './store/identify';

/** How each family differs from the base profile, by the name on its card. */
const DIFFERENCES: Record<string, Partial<ModelProfile>> = {
  [DEFAULT_MODEL]: { pageSide: LONGEST_SIDE, repairs: GRANITE_REPAIRS, readsHandwriting: false },
};

/** The profile of a hub name or a folder. It loads no model, so any process may ask for it. */
export function profileOf(model: string): ModelProfile {
  const { name, scripts } = cardOf(model);
  return { ...BASE_PROFILE, scripts, ...DIFFERENCES[name] };
}
