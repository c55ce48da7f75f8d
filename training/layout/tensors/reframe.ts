// Varies what a template holds fixed: the margins, how much of the page is there, and whether its furniture and fills show.
import { marksBy, type PagePrimitives } from '../../../server/core/analysis';
import { boxAround, grow, holdsCentreOf, intersection, shareInside, transformBox } from '../../../server/core/geometry';
import type { Box } from '../../../server/core/geometry';
import { lineOf, type Line } from '../../../server/core/lines';
import { groupBy } from '../../../server/util/collections';
import type { Dice } from '../../generator/dice';
import type { PageTruth } from './truth';

/** Shares of the pages. */
const CHANCE = { excerpt: 0.2, newMargins: 0.3, noFurniture: 0.1, noFills: 0.08 };
/** The range of a new margin, as a share of the page's side. */
const MARGIN = { least: 0.005, most: 0.13 };
/** An excerpt keeps the marks that lie this many font sizes around it, by this share of their area. */
const EXCERPT = { reach: 1.5, minInside: 0.4, maxRegions: 7 };

/** Moves the page's words and its true figures in place. */
export function reframed(page: PagePrimitives, truth: PageTruth, dice: Dice): PagePrimitives {
  const body = page.lines.filter(({ words }) => truth.words.get(words[0])?.kind !== 'furniture');
  const lines = dice.chance(CHANCE.noFurniture) ? body : page.lines;
  const kept = { ...page, lines, fills: dice.chance(CHANCE.noFills) ? [] : page.fills };
  if (body.length === 0) return kept;
  if (truth.figures && dice.chance(CHANCE.excerpt)) return excerptOf({ ...kept, lines: body }, truth, dice);
  if (!dice.chance(CHANCE.newMargins)) return kept;

  const sides = [page.width, page.height];
  // A page that is partly blank keeps its far side.
  const [left, top, right, bottom] = boxAround([...lines, ...(truth.figures ?? [])]).map((edge, at) => {
    const [side, outwards] = [sides[at % 2], at < 2 ? -1 : 1];
    const isFar = at < 2 ? edge > 2 * MARGIN.most * side : edge < (1 - 2 * MARGIN.most) * side;
    return isFar ? Number(at >= 2) * side : edge + outwards * dice.between(MARGIN.least, MARGIN.most) * side;
  });
  return cutTo([left, top, right, bottom], kept, truth);
}

/** A few regions in a row: cut out as in a screenshot, left in place as in a drawn box, or at the top of a blank page. */
function excerptOf(page: PagePrimitives, truth: PageTruth, dice: Dice): PagePrimitives {
  const regions = [...groupBy(page.lines, ({ words }) => truth.words.get(words[0])?.piece)];
  const start = dice.whole(0, regions.length - 1);
  const chosen = regions.slice(start, start + dice.whole(1, dice.whole(1, EXCERPT.maxRegions)));
  const lines = chosen.flatMap(([, own]) => own);
  const { size } = lines[0];
  const lettered = truth.figures?.filter(({ piece }) => chosen.some(([one]) => one === piece)) ?? [];
  const content = boxAround([...lines, ...lettered]);
  const reach = grow(content, EXCERPT.reach * size);
  truth.figures = truth.figures?.filter(({ box }) => holdsCentreOf(reach, box));
  const isKept = (box: Box): boolean => shareInside(reach, box) > EXCERPT.minInside;
  const excerpt = { ...page, ...marksBy((boxesOf) => boxesOf(page).filter(isKept)), lines };
  const [left, top] = [
    content[0] - dice.between(0.03, 0.14) * page.width,
    content[1] - dice.between(0.03, 0.2) * page.height,
  ];
  const frames: Record<string, Box> = {
    screenshot: grow(content, dice.between(0.2, 5) * size, dice.between(0.2, 3) * size),
    box: [0, 0, page.width, page.height],
    blank: [
      left,
      top,
      Math.max(content[2] + size, left + page.width),
      Math.max(content[3] + size, top + page.height * dice.between(0.4, 1)),
    ],
  };
  return cutTo(frames[dice.weighted({ screenshot: 4, box: 1.5, blank: 4 })], excerpt, truth);
}

function cutTo(frame: Box, page: PagePrimitives, truth: PageTruth): PagePrimitives {
  const [width, height] = [frame[2] - frame[0], frame[3] - frame[1]];
  const moved = (box: Box): Box => transformBox([1, 0, 0, 1, -frame[0], -frame[1]], box);
  const movedLine = ({ words, angle }: Line): Line =>
    lineOf(
      words.map((word) => Object.assign(word, { box: moved(word.box), baseline: word.baseline - frame[1] })),
      angle,
    );
  for (const figure of truth.figures ?? []) figure.box = moved(figure.box);
  const marks = marksBy((boxesOf) =>
    boxesOf(page)
      .map((box) => intersection(moved(box), [0, 0, width, height]))
      .filter(([left, top, right, bottom]) => right > left && bottom > top),
  );
  return { ...marks, width, height, lines: page.lines.map(movedLine) };
}
