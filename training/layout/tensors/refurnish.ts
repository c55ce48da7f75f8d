// Varies a page's furniture beyond what its template has: where it stands, how large it is, and the logos beside it.
import type { PagePrimitives } from '../../../server/core/analysis';
import { boxAround, grow, heightOf, intersects, transformBox, widthOf } from '../../../server/core/geometry';
import type { Box, Matrix } from '../../../server/core/geometry';
import { isLevel, lineOf, wordsOf, type Line, type Word } from '../../../server/core/lines';
import { groupBy } from '../../../server/util/collections';
import type { Dice } from '../../generator/dice';
import type { PageTruth } from './truth';

/** Shares of the pages, and for `resized`, of the regions of furniture. */
const CHANCE = { moved: 0.25, resized: 0.15, logo: 0.22 };
const RESIZE = { least: 0.75, most: 1.6 };
// In font sizes: the least gap between furniture that has been moved and anything else.
const MIN_GAP = 0.9;
/** Sizes are ratios to the type that the words are taken from, and the margin is a share of the page's height. */
const LOGO = { size: { least: 0.7, most: 2.8 }, maxLines: 3, maxWords: 3, margin: 0.17, atTop: 0.78, tries: 12 };
// Shares of the logos: those with an emblem beside their lettering, and those that are one picture.
const LOGO_FORM = { emblem: 0.55, picture: 0.65 };

/** A logo's lettering is known only from pixels. */
export interface Logo {
  lines: Line[];
  pictures: Box[];
  graphics: Box[];
}

/** Moves the page's words in place. Furniture that has a rule or a fill stays with it. */
export function refurnished(page: PagePrimitives, truth: PageTruth, dice: Dice): PagePrimitives {
  const pieceOf = ({ words: [first] }: Line): unknown =>
    truth.words.get(first)?.kind === 'furniture' && truth.words.get(first)?.piece;
  // A head and a foot each move as a whole, by this share of the way to the middle of the page.
  const shifts = [0, 1].map(() => (dice.chance(CHANCE.moved) ? dice.between(-0.06, 0.12) : 0));
  let { lines } = page;
  for (const [piece, own] of groupBy(page.lines, pieceOf)) {
    if (!piece || !own.every(isLevel)) continue;
    const box = boxAround(own);
    const scale = dice.chance(CHANCE.resized) ? dice.between(RESIZE.least, RESIZE.most) : 1;
    const down = (box[1] < page.height / 2 ? shifts[0] : -shifts[1]) * (page.height / 2);
    // It grows away from the side that it stands at.
    const anchor = box[0] + (widthOf(box) * box[0]) / (page.width - widthOf(box));
    const matrix: Matrix = [scale, 0, 0, scale, anchor * (1 - scale), box[1] * (1 - scale) + down];
    const rest = { ...page, lines: lines.filter((line) => !own.includes(line)) };
    if ((scale === 1 && down === 0) || !isFree(box, transformBox(matrix, box), own[0].size, rest, truth)) continue;
    lines = lines.map((line) => (own.includes(line) ? lineOf(line.words.map((word) => placed(word, matrix))) : line));
  }
  return { ...page, lines };
}

/** Makes a logo of a few of the page's words, labelled as furniture, where a margin has room for one. */
export function logoFor(page: PagePrimitives, truth: PageTruth, dice: Dice): Logo | undefined {
  const sources = page.lines.filter((line) => isLevel(line) && /^\p{L}{3}/u.test(line.words[0].text));
  const body = page.lines.filter(({ words }) => truth.words.get(words[0])?.kind !== 'furniture');
  if (sources.length === 0 || body.length === 0 || !dice.chance(CHANCE.logo)) return undefined;
  const [, top, , bottom] = boxAround(body);
  for (let tries = 0; tries < LOGO.tries; tries++) {
    const lines = lettering(sources, dice);
    const { size } = lines[0];
    const text = boxAround(lines);
    const side = dice.chance(LOGO_FORM.emblem) ? heightOf(text) * dice.between(0.9, 2) : 0;
    const emblem: Box = [-side - size / 3, (text[3] - side) / 2, -size / 3, (text[3] + side) / 2];
    const whole = grow(side > 0 ? boxAround([...lines, { box: emblem }]) : text, dice.between(0.1, 0.8) * size);
    const across = dice.pick([0.08, 0.5, 0.92]) + dice.between(-0.07, 0.07);
    const inwards = dice.between(0.01, LOGO.margin) * page.height;
    const y = dice.chance(LOGO.atTop) ? inwards - whole[1] : page.height - inwards - whole[3];
    const matrix: Matrix = [1, 0, 0, 1, across * (page.width - widthOf(whole)) - whole[0], y];
    const box = transformBox(matrix, whole);
    // A logo may stand beside a page's first line, but not between its lines.
    if ((box[1] > top && box[3] < bottom) || !isFree(box, box, size / 2, page, truth)) continue;
    const moved = lines.map((line) => lineOf(line.words.map((word) => placed(word, matrix))));
    const label = { kind: 'furniture', piece: {} } as const;
    for (const word of wordsOf(moved)) truth.words.set(word, label);
    const graphics = side > 0 ? [transformBox(matrix, emblem)] : [];
    return { lines: moved, pictures: dice.chance(LOGO_FORM.picture) ? [box] : [], graphics };
  }
  return undefined;
}

/** Copies of the starts of some lines, one under the other from the origin. */
function lettering(sources: readonly Line[], dice: Dice): Line[] {
  const inCapitals = dice.chance(0.5);
  let top = 0;
  return dice.several(1, dice.whole(1, LOGO.maxLines), () => {
    const words = dice.pick(sources).words.slice(0, dice.whole(1, LOGO.maxWords));
    const box = boxAround(words);
    const scale = dice.between(LOGO.size.least, dice.between(LOGO.size.least, LOGO.size.most));
    const matrix: Matrix = [scale, 0, 0, scale, -scale * box[0], top - scale * box[1]];
    const bold = dice.chance(0.6);
    top += scale * heightOf(box) * dice.between(1, 1.3);
    return lineOf(
      words.map((word) => placed({ ...word, bold, text: inCapitals ? word.text.toUpperCase() : word.text }, matrix)),
    );
  });
}

/** The matrix only scales and shifts. */
export function placed(word: Word, matrix: Matrix): Word {
  const [scale, , , , , down] = matrix;
  const box = transformBox(matrix, word.box);
  return Object.assign(word, { box, size: scale * word.size, baseline: scale * word.baseline + down });
}

/** Whether `to` is on the page, and nothing else lies on the way to it. */
function isFree(from: Box, to: Box, size: number, page: PagePrimitives, { figures = [] }: PageTruth): boolean {
  const way = grow(boxAround([{ box: from }, { box: to }]), MIN_GAP * size);
  const { lines, rules, fills, pictures, graphics } = page;
  const boxes = [...lines, ...figures].map(({ box }) => box).concat(rules.across, fills, pictures, graphics);
  const isOnPage = to[0] > 0 && to[1] > 0 && to[2] < page.width && to[3] < page.height;
  return isOnPage && !boxes.some((box) => intersects(way, box));
}
