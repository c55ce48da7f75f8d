import { disagreement, NO_WRITING } from '../verify/flags';
import { centreY, grow, holdsCentreOf, scaleBox, type Box } from '../core/geometry';
import { wordsOf } from '../core/lines';
import { lettersAndDigits } from '../text/similarity';
import type { SpottedLine, TaskFlag } from '../api/taskResult';
import { placeOf, toTaskFlag, type CheckedLine } from './pageText';
import { phraseOf, readerOf, spell, type CheckedWord } from './phrase';
import { endingFlags, type Perform, type Sheet } from './sheet';

/** The analysis's lines in reading order, and then the stamps. */
export function spotLines(sheet: Sheet): SpottedLine[] {
  const stamps = sheet.analysis.stamps.flatMap((stamp) =>
    stamp.kind === 'figure'
      ? { text: stamp.text, box: placeOf(sheet, [stamp]), reader: stamp.reader, flags: stamp.flags.map(toTaskFlag) }
      : [],
  );
  return [...sheet.lines.map((line) => analysed(sheet, line)), ...stamps];
}

/** The model's lines, each checked against the words in its box. The analysis's fill in what it left out. */
export async function spotByModel(sheet: Sheet, perform: Perform): Promise<SpottedLine[]> {
  if (sheet.lines.length === 0) return [];
  const reply = await perform({ task: 'spot' }, [sheet.raster]);
  const words: CheckedWord[] = wordsOf(sheet.lines);
  const isIn = (box: Box, word: CheckedWord): boolean => holdsCentreOf(grow(box, 0.2 * word.size), word.box);
  const found = (reply.lines ?? []).map(({ text, box }) => ({
    text,
    box: scaleBox(box, sheet.raster.width, sheet.raster.height),
  }));
  const lines = found.map(({ text, box }): SpottedLine => {
    const under = words.filter((word) => isIn(box, word));
    return { text, box: placeOf(sheet, [{ box }]), reader: 'model', flags: checked(text, under) };
  });
  lines.at(-1)?.flags.push(...endingFlags(reply));

  for (const line of sheet.lines) {
    const rest = line.words.filter((word) => !found.some(({ box }) => isIn(box, word)));
    if (rest.length === 0) continue;
    const own = analysed(sheet, { ...line, words: rest });
    lines.splice(lines.findLastIndex(({ box }) => centreY(box) < own.box[3]) + 1, 0, own);
  }
  return lines;
}

function analysed(sheet: Sheet, { words }: CheckedLine): SpottedLine {
  const letters = phraseOf(words);
  return {
    text: spell(letters),
    box: placeOf(sheet, words),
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
