// Gives repairs the words of a page, in a frame that does not depend on how the page was rendered or sliced.
import { cellsInBox } from '../analysis/drawnBox';
import { holdsCentreOf, invert, multiply, rotation, transformBox, IDENTITY, type Matrix } from '../core/geometry';
import type { PageAnalysis } from '../core/analysis';
import { wordsOf, type Word } from '../core/lines';
import { tokensOfWord, type PrintedPage } from '../markdown/edits/repairs/tokens';
import { RIGHT_TO_LEFT } from '../text/patterns';
import { shareOf } from '../util/collections';
import type { AnalysedPage } from '../workers/inputProcess';

const MIRROR: Matrix = [-1, 0, 0, 1, 1, 0];

const wordsIn = ({ blocks }: PageAnalysis): Word[] => wordsOf(blocks.flatMap(({ lines }) => lines));

export function printedPageOf(slices: readonly AnalysedPage[]): PrintedPage {
  const toDisplayed = frameOf(slices);
  const tokens = slices.flatMap(({ analysis }) => {
    const toUpright = multiply(invert(toDisplayed), analysis.toDisplayed);
    return wordsIn(analysis).flatMap(({ text, box }) => tokensOfWord({ text, box: transformBox(toUpright, box) }));
  });
  const tableIn: PrintedPage['tableIn'] = (box) => {
    const holdsBox = ({ analysis: { primitives, toDisplayed: matrix } }: AnalysedPage): boolean =>
      holdsCentreOf(transformBox<'page'>(matrix, [0, 0, primitives.width, primitives.height]), box);
    return cellsInBox((slices.find(holdsBox) ?? slices[0]).analysis, box);
  };
  return { tokens, toDisplayed, curl: slices[0].analysis.curl, tableIn };
}

/** The upright page is the displayed one, turned about its centre until its lines are level. */
function frameOf(slices: readonly AnalysedPage[]): Matrix {
  const [{ width, height, analysis }] = slices;
  const angle = Math.atan2(analysis.toDisplayed[1] * height, analysis.toDisplayed[0] * width);
  const toCentred: Matrix = [width, 0, 0, height, -width / 2, -height / 2];
  const turn = angle === 0 ? IDENTITY : multiply(invert(toCentred), multiply(rotation(angle), toCentred));
  const lettered = wordsIn(analysis).filter(({ text }) => /\p{L}/u.test(text));
  return shareOf(lettered, ({ text }) => RIGHT_TO_LEFT.test(text)) > 0.5 ? multiply(turn, MIRROR) : turn;
}
