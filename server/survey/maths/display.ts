import { clusters, sum } from '../../document/collections';
import { boxAround, overlapX, overlapY, widthOf, type Box } from '../../document/geometry';
import { wordsOf, type Line } from '../../document/lines';
import { isInlineMaths } from '../../document/text';
import { countWords, isProse, plainText } from '../layout/patterns';
import { isMathsGlyph } from './symbols';

const EQUATION_NUMBER = /^\(\w{1,3}(\.\d+)*\w?\)$/;

/** Groups the lines that make up formulas set on their own. Each keeps the order of `lines`, which is the file's. */
export function findDisplayFormulas(lines: readonly Line[], size: number, bars: readonly Box[]): Line[][] {
  const mathsWidth = (line: Line): number =>
    sum(line.words, (word) => (isInlineMaths(word.text) || word.glyphs?.some(isMathsGlyph) ? widthOf(word.box) : 0));
  const isMaths = (line: Line): boolean => mathsWidth(line) > 0.5 * widthOf(line.box) && countWords(line) <= 3;
  const isPart = (line: Line): boolean =>
    line.angle === undefined &&
    line.words[0].glyphs !== undefined &&
    !EQUATION_NUMBER.test(plainText(line)) &&
    (isMaths(line) || countWords(line) <= 2);
  const prose = lines.filter((line) => !isPart(line) && countWords(line) >= 2);
  const isBarBetween = (a: Box, b: Box): boolean =>
    bars.some(
      (bar) =>
        overlapX(bar, a) > 0 &&
        overlapX(bar, b) > 0 &&
        bar[1] > Math.min(a[1], b[1]) &&
        bar[3] < Math.max(a[3], b[3]) &&
        widthOf(bar) > 0.9 * Math.max(widthOf(a), widthOf(b)),
    );
  const touch = ({ box: a, size: sizeA }: Line, { box: b, size: sizeB }: Line): boolean => {
    if (overlapY(a, b) > 0.1 * size) return overlapX(a, b) > -2.2 * size;
    const isLimit = Math.min(sizeA, sizeB) < 0.87 * size;
    return overlapX(a, b) > 0 && overlapY(a, b) > -0.75 * size && (isLimit || isBarBetween(a, b));
  };

  return clusters(lines.filter(isPart), touch).filter((group) => {
    const box = boxAround(group);
    const hasFormula =
      wordsOf(group).some(({ text }) => isInlineMaths(text)) ||
      (group.some(isMaths) && /[=<>≤≥≈]/.test(group.map(plainText).join('')));
    if (!hasFormula || sum(group, mathsWidth) < 0.4 * sum(group, (line) => widthOf(line.box))) return false;
    // A formula in running text may be all that a line holds.
    return !prose.some((line) => {
      if (overlapY(line.box, box) > 0.4 * size) return overlapX(line.box, box) > -0.9 * size;
      const isLastOfParagraph = line.box[1] < box[1] && overlapY(line.box, box) > -0.45 * size && isProse(line);
      return isLastOfParagraph && overlapX(line.box, box) > 0 && box[0] < line.box[0] + 0.3 * size;
    });
  });
}
