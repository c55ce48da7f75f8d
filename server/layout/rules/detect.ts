// The detector of hand-tuned rules. Only layOut.ts imports this folder, so a learned detector can replace it whole.
import type { PagePrimitives } from '../../core/analysis';
import { boxAround, grow, holdsCentreOf, type Box } from '../../core/geometry';
import { isLevel, type Line } from '../../core/lines';
import type { RegionKind } from '../../core/page';
import { inRowOrder, toFragments } from '../../core/rows';
import { bodyOf, type Body } from '../../core/style';
import { findDisplayFormulas } from '../../extract/maths/display';
import { partition } from '../../util/collections';
import { DOUBTFUL, SURE, type LayoutDetector, type RegionWithLines } from '../detector';
import { findRuledTables } from '../tables/ruledTables';
import type { Table } from '../tables/table';
import { findUnruledTables } from '../tables/unruledTables';
import { rulingOf, type Ruling } from '../tables/ruling';
import { joinAtBoxes, joinChoices, optionsOf } from './choices';
import { findDrawnFormulas, withDrawnBullets } from './drawnText';
import { claimLabels, findFigures } from './figures';
import { joinFragments } from './fragments';
import { markTitle } from './headings';
import { joinJustified } from './justified';
import { formKind, kindOf } from './kinds';
import { findNumberedListings, joinComments } from './listings';
import { inReadingOrder } from './order';
import { findParagraphs, paragraphOf } from './paragraphs';

// A page with no text is measured as if its mean side were this many font sizes.
const SIZES_PER_SIDE = 70;
// In body sizes: how near to a figure a line may be one of its labels, and so no part of a table or of a drawn formula.
const LABEL_REACH = { table: 2, drawnFormula: 3 };

/** What stands on the page apart from its paragraphs. */
interface Objects {
  /** Tables, numbered listings and formulas. */
  regions: RegionWithLines[];
  figures: Box[];
  /** The lines that are in none of the regions. */
  lines: Line[];
  /** The graphics that are in no figure, table or formula of the text layer. */
  marks: Box[];
}

export const rulesDetector: LayoutDetector = {
  detect(page) {
    const body = bodyOf(page.lines);
    if (page.lines.length === 0) body.size = Math.sqrt(page.width * page.height) / SIZES_PER_SIDE;
    const ruling = rulingOf(page, body.size);
    const objects = findObjects(page, body, ruling);
    const regions = [...objects.regions, ...findTextAndFigures(objects, page, body, ruling)];
    return markTitle(inReadingOrder(regions, body.size).flatMap(splitOptions), body);
  },
};

const regionAround = (kind: RegionKind, lines: Line[]): RegionWithLines => ({
  kind,
  lines,
  box: boxAround(lines),
  score: SURE,
});

function tableRegion({ box, lines, rows, sure }: Table): RegionWithLines {
  return { kind: 'table', box, lines, rows, score: sure ? SURE : DOUBTFUL };
}

/** Each step takes its lines away from the later ones, so the surest go first. */
function findObjects(page: PagePrimitives, body: Body, ruling: Ruling): Objects {
  const { size } = body;
  let free = joinAtBoxes(toFragments(page.lines, ruling.down), ruling.down);
  const take = (regions: RegionWithLines[]): RegionWithLines[] => {
    const taken = new Set(regions.flatMap(({ lines }) => lines));
    free = free.filter((line) => !taken.has(line));
    return regions;
  };

  const listings = take(findNumberedListings(free).map((lines) => regionAround('code', lines)));
  const ruled = take(findRuledTables(page, free, ruling, size).map(tableRegion));
  free = joinJustified(free);
  const figures = findFigures(
    page,
    body,
    [...ruled, ...listings].map(({ box }) => box),
  );
  const isClear = (box: Box, reach = 0): boolean =>
    !figures.some((figure) => holdsCentreOf(grow(figure, reach * size), box));
  const clearLines = (reach?: number): Line[] => free.filter(({ box }) => isClear(box, reach));
  const tables = [...ruled, ...take(findUnruledTables(clearLines(LABEL_REACH.table), ruling, size).map(tableRegion))];
  const formulas = take(
    findDisplayFormulas(clearLines(), size, page.bars).map((lines) => regionAround('formula', lines)),
  );

  const occupied = [...tables, ...formulas].map(({ box }) => grow(box, size));
  const marks = page.graphics.filter((mark) => isClear(mark) && !occupied.some((box) => holdsCentreOf(box, mark)));
  const [clear, labels] = partition(free, ({ box }) => isClear(box, LABEL_REACH.drawnFormula));
  const clearMarks = marks.filter((mark) => isClear(mark, LABEL_REACH.drawnFormula));
  const drawn = findDrawnFormulas(clear, clearMarks, size);
  const drawnFormulas = drawn.formulas.map((formula): RegionWithLines => ({
    ...formula,
    kind: 'formula',
    score: DOUBTFUL,
  }));
  return {
    regions: [...tables, ...listings, ...formulas, ...drawnFormulas],
    figures,
    lines: [...drawn.lines, ...labels],
    marks,
  };
}

/** Groups the other lines into paragraphs, gives the figures their labels, and labels the rest. */
function findTextAndFigures(
  objects: Objects,
  page: PagePrimitives,
  body: Body,
  { across, down }: Ruling,
): RegionWithLines[] {
  const fragments = joinChoices(joinJustified(toFragments(objects.lines, down)), down);
  const lines = withDrawnBullets(joinFragments(fragments, down), objects.marks);
  const [level, turned] = partition(lines, isLevel);
  const all = [...joinComments(findParagraphs(level, body, across), body), ...turned.map((line) => [line])].map(
    paragraphOf,
  );

  const figures = claimLabels(objects.figures, all, body, page.height);
  const paragraphs = all.filter((paragraph) => !figures.some(({ labels }) => labels.includes(paragraph)));
  const around = { page, body, paragraphs, objects: [...objects.regions, ...figures].map(({ box }) => box) };
  const texts = paragraphs.map((paragraph) => regionAround(kindOf(paragraph, around), paragraph.lines));
  return [
    ...figures.map(({ box, labels }): RegionWithLines => {
      return { kind: 'figure', box, lines: inRowOrder(labels.flatMap((label) => label.lines)), score: SURE };
    }),
    ...texts,
  ];
}

/** A row of options is ordered as one region, so that they stay with their question, and is only then cut into items. */
function splitOptions(region: RegionWithLines): RegionWithLines[] {
  const parts = region.kind === 'text' || region.kind === 'list' ? optionsOf(region.lines) : undefined;
  return parts?.map((line) => regionAround(formKind(paragraphOf([line])), [line])) ?? [region];
}
