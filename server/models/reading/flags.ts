import type { Ending } from '../../decode/branch';
import type { Flag } from '../../core/page';

export const ENDING_FLAGS: Record<Ending, Flag[]> = {
  complete: [],
  repetition: [{ code: 'repetition', message: 'The model began to repeat itself here, and was stopped.' }],
  truncated: [{ code: 'truncated', message: 'The model stopped here before it had finished.' }],
};

export const NO_PLACE: Flag = { code: 'malformed', message: 'The model gave this text no place on the page.' };
