import { clusters, sum } from '../../util/collections';
import { boxAround, centreX, overlapX, overlapY, widthOf, type Box } from '../../core/geometry';
import { countWords, isProse, plainText, wordsOf, type Line } from '../../core/lines';
import { isInlineMaths } from '../../text/text';
import { CAPTION, EQUATION_NUMBER } from '../../text/patterns';
import { isMathsGlyph } from './symbols';

/** Groups the lines that make up formulas set on their own. Each keeps the order of `lines`, which is the file's. */
export function findDisplayFormulas(lines: readonly Line[], size: number, bars: readonly Box[]): Line[][] {
  const mathsWidth = (line: Line): number =>
    sum(line.words, (word) => (isInlineMaths(word.text) || word.glyphs?.some(isMathsGlyph) ? widthOf(word.box) : 0));
  const isMaths = (line: Line): boolean => mathsWidth(line) > 0.5 * widthOf(line.box) && countWords(line) <= 3;
  const columns = lines.filter(isProse).map(({ box }) => box);
  const columnsAround = (box: Box): Box[] =>
    columns.filter(
      (column) => box[0] > column[0] + 1.8 * size && box[2] < column[2] - size && overlapY(column, box) > -8 * size,
    );
  const isSetIn = (line: Line): boolean =>
    columnsAround(line.box).length > 0 && !CAPTION.test(plainText(line)) && countWords(line) < 9;
  const isPart = (line: Line): boolean =>
    line.angle === undefined &&
    line.words[0].glyphs !== undefined &&
    !EQUATION_NUMBER.test(plainText(line)) &&
    (isMaths(line) || countWords(line) <= 2 || isSetIn(line));
  const prose = lines.filter((line) => !isMaths(line) && countWords(line) >= 2);
  const isBarBetween = (a: Box, b: Box): boolean =>
    bars.some(
      (bar) =>
        overlapX(bar, a) > 0 &&
        overlapX(bar, b) > 0 &&
        bar[1] > Math.min(a[1], b[1]) &&
        bar[3] < Math.max(a[3], b[3]) &&
        widthOf(bar) > 0.9 * Math.min(widthOf(a), widthOf(b)),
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
    // Digits and brackets come from the text's own font.
    const isWordless =
      sum(group, countWords) === 0 &&
      sum(group, mathsWidth) > 0 &&
      widthOf(box) > 3 * size &&
      !lines.some(
        (line) => !group.includes(line) && overlapY(line.box, box) > -0.3 * size && overlapX(line.box, box) > 0,
      );
    // Its terms may be words.
    const isCentred = columnsAround(box).some((column) => Math.abs(centreX(column) - centreX(box)) < 0.6 * size);
    const isEquation = isCentred && (hasFormula || /[=≤≥≈]/.test(group.map(plainText).join('')));
    if (
      !isWordless &&
      !isEquation &&
      (!hasFormula || sum(group, mathsWidth) < 0.4 * sum(group, (line) => widthOf(line.box)))
    )
      return false;
    // A formula in running text may be all that a line holds.
    return !prose.some((line) => {
      if (group.includes(line)) return false;
      if (overlapY(line.box, box) > 0.4 * size) return overlapX(line.box, box) > -0.9 * size;
      const indent = (box[0] - line.box[0]) / size;
      const isFlush =
        Math.abs(indent) < 0.3 ||
        (indent < 1.7 && (Math.abs(box[2] - line.box[2]) < 0.3 * size || (indent < 0 && isProse(line))));
      return (
        overlapY(line.box, box) > -0.45 * size && overlapX(line.box, box) > 0 && isFlush && line.size > 0.87 * size
      );
    });
  });
}
