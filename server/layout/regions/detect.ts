// The learned detector: a page's graph goes through the network, and its outputs are decoded into regions.
import { isMoreThanText, type PagePrimitives } from '../../core/analysis';
import { boxAround } from '../../core/geometry';
import { plainText, type Line } from '../../core/lines';
import { inRowOrder } from '../../core/rows';
import { EQUATION_NUMBER } from '../../text/patterns';
import { partition } from '../../util/collections';
import { SURE, type LayoutDetector, type RegionWithLines } from '../detector';
import { graphOf } from '../graph/graph';
import type { Network } from '../network/network';
import { tableOf, type Table } from '../tables/table';
import { withChoices } from './choices';
import { doubtsOf, scoreOf } from './doubts';
import { withDrawnFormulas } from './drawnFormulas';
import { groupsOf } from './groups';
import { inReadingOrder, isHeader, type Ordered } from './order';
import { printedLines, withStrayCapitals } from './printedLines';
import { withSureKinds } from './sureKinds';
import type { Grouped, JudgedPage } from './votes';
import { withListingsWhole } from './wholeListings';

// A table with fewer filled cells is text.
const MIN_CELLS = { any: 3, oneColumn: 4 };

export function learnedDetector(network: () => Network): LayoutDetector {
  const judge = (page: PagePrimitives): JudgedPage => {
    const graph = graphOf(page);
    return { graph, prediction: network()(graph) };
  };
  return {
    detect(page) {
      const judged = judge(page);
      const regions = inReadingOrder(groupsOf(judged), judged).flatMap((group) => regionsOf(group, judged));
      const printed = withDrawnFormulas(regions, judged.graph).map((region) =>
        isMoreThanText(region) ? region : { ...region, lines: printedLines(region.lines) },
      );
      const whole = withListingsWhole(withSureKinds(withStrayCapitals(printed), judged.graph), judged.graph);
      return withChoices(whole, judged.graph.ruling.down);
    },
    tableOf(lines, page) {
      const judged = judge({ ...page, lines });
      const members = judged.graph.nodes.flatMap(({ line }, at) => (line ? at : []));
      const { rows, box, weakest } = tableOf(members, judged);
      return { rows, box, score: weakest.confidence };
    },
  };
}

/** The lines of a region of text are still its segments. */
function regionsOf(group: Ordered<Grouped>, judged: JudgedPage): RegionWithLines[] {
  const { kind, box } = group;
  const { nodes, page } = judged.graph;
  const segments = group.nodes.flatMap((at) => nodes[at].line ?? []);
  const judgement = (table?: Table): Pick<RegionWithLines, 'score' | 'doubts'> => ({
    score: scoreOf(group, table),
    doubts: doubtsOf(group, table),
  });
  switch (kind) {
    case 'table': {
      const table = tableOf(group.nodes, judged);
      const { rows, cellLines } = table;
      const filled = cellLines.filter(({ length }) => length > 0);
      const isOneColumn = rows.every(({ length }) => length < 2);
      if (filled.length < (isOneColumn ? MIN_CELLS.oneColumn : MIN_CELLS.any)) return filled.map(textRegion);
      return [{ kind, box: table.box, rows, lines: cellLines.flat(), ...judgement(table) }];
    }
    case 'formula': {
      const [numbers, lines] = partition(segments, (line) => isEquationNumber(line, segments));
      return [{ kind, box: boxAround(lines), lines, ...judgement() }, ...numbers.map((line) => textRegion([line]))];
    }
    case 'figure':
    case 'decoration':
      return [{ kind: 'figure', box, lines: inRowOrder(segments), ...judgement() }];
    case 'furniture':
    case 'lineNumber':
      return [{ kind: isHeader(group, page.height) ? 'header' : 'footer', box, lines: segments, ...judgement() }];
    default:
      return [{ kind, box, lines: segments, ...judgement() }];
  }
}

const textRegion = (lines: Line[]): RegionWithLines => ({ kind: 'text', lines, box: boxAround(lines), score: SURE });

/** A bracketed term inside a formula has the formula on both its sides, or close beside it. */
function isEquationNumber(line: Line, formula: readonly Line[]): boolean {
  const others = formula.filter((other) => !EQUATION_NUMBER.test(plainText(other)));
  if (others.length === 0 || others.includes(line)) return false;
  const [left, , right] = boxAround(others);
  return line.box[0] > right || line.box[2] < left;
}
