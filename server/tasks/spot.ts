import { disagreement, NO_WRITING } from '../verify/flags';
import { centreY, grow, holdsCentreOf, scaleBox, type Box } from '../core/geometry';
import { wordsOf } from '../core/lines';
import { lettersAndDigits } from '../text/similarity';
import type { SpottedLine, TaskFlag } from '../api/taskResult';
import { displayedBoxOf, toTaskFlag, type CheckedLine } from './pageText';
import { phraseOf, readerOf, spell, type CheckedWord } from './phrase';
import { truncationFlags, type RunModel, type TaskPage } from './taskPage';

/** A word is under the model's line if its centre is within this many font sizes of the line's box. */
const LINE_REACH = 0.2;

/** Returns the analysis's lines in reading order, and then the stamps. */
export function spotLines(page: TaskPage): SpottedLine[] {
  const stamps = page.analysis.stamps.flatMap((stamp) =>
    stamp.kind === 'figure'
      ? {
          text: stamp.text,
          box: displayedBoxOf(page, [stamp]),
          reader: stamp.reader,
          flags: stamp.flags.map(toTaskFlag),
        }
      : [],
  );
  return [...page.lines.map((line) => analysed(page, line)), ...stamps];
}

/** Returns the model's lines, each checked against the words in its box. The analysis fills in what the model left out. */
export async function spotByModel(page: TaskPage, runModel: RunModel): Promise<SpottedLine[]> {
  if (page.lines.length === 0) return [];
  const reply = await runModel({ task: 'spot' }, [page.raster]);
  const words: CheckedWord[] = wordsOf(page.lines);
  const isIn = (box: Box, word: CheckedWord): boolean => holdsCentreOf(grow(box, LINE_REACH * word.size), word.box);
  const found = (reply.lines ?? []).map(({ text, box }) => ({
    text,
    box: scaleBox(box, page.raster.width, page.raster.height),
  }));
  const lines = found.map(({ text, box }): SpottedLine => {
    const under = words.filter((word) => isIn(box, word));
    return { text, box: displayedBoxOf(page, [{ box }]), reader: 'model', flags: checked(text, under) };
  });
  lines.at(-1)?.flags.push(...truncationFlags(reply));

  for (const line of page.lines) {
    const rest = line.words.filter((word) => !found.some(({ box }) => isIn(box, word)));
    if (rest.length === 0) continue;
    const missed = analysed(page, { ...line, words: rest });
    lines.splice(lines.findLastIndex(({ box }) => centreY(box) < missed.box[3]) + 1, 0, missed);
  }
  return lines;
}

function analysed(page: TaskPage, { words }: CheckedLine): SpottedLine {
  const letters = phraseOf(words);
  return {
    text: spell(letters),
    box: displayedBoxOf(page, words),
    reader: letters.length > 0 ? readerOf(letters) : 'line-reader',
    flags: [...new Set(words.flatMap(({ flags = [] }) => flags))],
  };
}

function checked(text: string, words: readonly CheckedWord[]): TaskFlag[] {
  if (words.length === 0) return [NO_WRITING];
  const letters = phraseOf(words);
  if (words.some((word) => word.text === '') || lettersAndDigits(spell(letters)) === lettersAndDigits(text)) return [];
  return [toTaskFlag(disagreement(undefined, spell(letters), readerOf(letters)))];
}
