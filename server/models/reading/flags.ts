import type { Flag } from '../../core/page';
import type { Ending } from '../../decode/branch';

export const ENDING_FLAGS: Record<Ending, Flag[]> = {
  complete: [],
  repetition: [{ code: 'repetition', message: 'The model began to repeat itself here, and was stopped.' }],
  truncated: [{ code: 'truncated', message: 'The model stopped here before it had finished.' }],
};

export const NO_PLACE: Flag = { code: 'malformed', message: 'The model gave this text no place on the page.' };
export const NOTHING_READ: Flag = { code: 'omitted', message: 'The model found this region, and read nothing in it.' };
export const RAGGED: Flag = {
  code: 'malformed',
  message: "The table's rows do not line up, so cells may be in the wrong column.",
};
