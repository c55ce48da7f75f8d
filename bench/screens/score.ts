// Scores the lines of a listing that was read from a screenshot.
import { diffArrays } from 'diff';
import type { Flag } from '../../server/core/page';

export interface LineScore {
  /** The true lines that are not blank, and the lines of any sort that were added or lost besides. */
  lines: number;
  exact: number;
  /** The wrong lines that no flag lies in. */
  unflagged: number;
  /** The exact lines that a flag lies in. */
  needless: number;
}

/** The spans of the flags count units of `text`. A flag with no span excuses no line. */
export function scoreLines(truth: readonly string[], text: string, flags: readonly Flag[]): LineScore {
  const read = text === '' ? [] : text.split('\n');
  const flagged = new Set(flags.flatMap(({ span }) => (span ? text.slice(0, span.start).split('\n').length - 1 : [])));
  const score = { lines: 0, exact: 0, unflagged: 0, needless: 0 };
  let [at, lost, added, excused] = [0, 0, 0, 0];
  const closeStretch = (): void => {
    score.lines += Math.max(lost, added);
    score.unflagged += Math.max(lost, added) - excused;
    lost = added = excused = 0;
  };
  for (const change of diffArrays([...truth], read)) {
    if (!change.added && !change.removed) closeStretch();
    for (const line of change.value) {
      if (change.removed) {
        lost++;
        continue;
      }
      const isFlagged = Number(flagged.has(at++));
      if (change.added) [added, excused] = [added + 1, excused + isFlagged];
      else if (line !== '')
        Object.assign(score, { lines: score.lines + 1, exact: score.exact + 1, needless: score.needless + isFlagged });
    }
  }
  closeStretch();
  return score;
}
