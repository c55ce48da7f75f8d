// Picks the lines that part one table's cells. A drawn rule is sure. The edge of a fill is not, since a fill is only the box
// around a patch of colour, and a patch takes in the small shaded cells beside it.
import { grow, intersects, onOneLine, widthOf, type Box, type Boxed } from '../../core/geometry';
import { plainText } from '../../core/lines';
import { indexByOverlap } from '../../core/rowIndex';
import { transpose } from '../../image/components';
import { sum } from '../../util/collections';
import type { PageGraph } from '../graph/graph';
import { joinPieces, type Ruling } from './ruling';

// Where drawn rules cover less than this share of a line, the line also counts as the edge of a fill.
const MOSTLY_DRAWN = 0.9;
// In font sizes: how far inside a text's box a line must pass to cut it, along the line and across it.
const CUT_INSET = { along: 0.3, across: 0.3 };
const TYPED_RULE = /^[-=–—─═+| ]+$/;
// Fewer dashes than this in a run stand for a missing value.
const LONG_RUN = /[-=–—─═]{5}/;

export interface OwnRuling {
  drawn: Ruling;
  edges: Ruling;
}

/** Sorts the lines that touch `area`. The page's ruling joins a rule with the edges near it, which moves the rule. */
export function rulingIn(area: Box, { ruling, page, body }: Pick<PageGraph, 'ruling' | 'page' | 'body'>): OwnRuling {
  const [across, down] = (['across', 'down'] as const).map((way) => {
    const turn = (box: Box): Box => (way === 'across' ? box : transpose(box));
    const lines = ruling[way].filter((line) => intersects(area, line));
    const drawn = lines.map((line) =>
      joinPieces(page.rules[way].filter((rule) => intersects(line, rule)).map(turn), body.size),
    );
    const edges = lines.filter((line, at) => sum(drawn[at], widthOf) < MOSTLY_DRAWN * widthOf(turn(line)));
    return { drawn: drawn.flat().map(turn), edges };
  });
  return { drawn: { across: across.drawn, down: down.drawn }, edges: { across: across.edges, down: down.edges } };
}

/** Leaves out the edges that cut through one of `texts`. */
export function clearOf(texts: readonly Boxed[], { drawn, edges }: OwnRuling, size: number): OwnRuling {
  const [along, across] = [-CUT_INSET.along * size, -CUT_INSET.across * size];
  const clear = (lines: readonly Box[], x: number, y: number): Box[] => {
    const cores = texts.map(({ box }) => grow(box, x, y));
    return lines.filter((line) => !cores.some((core) => intersects(core, line)));
  };
  return { drawn, edges: { across: clear(edges.across, along, across), down: clear(edges.down, across, along) } };
}

export function allLines({ drawn, edges }: OwnRuling): Ruling {
  return { across: [...drawn.across, ...edges.across], down: [...drawn.down, ...edges.down] };
}

/** Finds a typewriter's rules: rows of dashes. Dashes that have other text beside them stand for missing values. */
export function typedRulesAmong(members: readonly number[], { nodes }: Pick<PageGraph, 'nodes'>): number[] {
  const texts = members.map((at) => ({ at, box: nodes[at].box, text: plainText(nodes[at].line!) }));
  const near = indexByOverlap(texts);
  const rules = texts.flatMap(({ at, box, text: own }) => {
    if (!TYPED_RULE.test(own)) return [];
    const row = near(box).filter((other) => onOneLine(box, other.box));
    return row.every(({ text }) => TYPED_RULE.test(text)) && row.some(({ text }) => LONG_RUN.test(text)) ? at : [];
  });
  return rules.length < members.length ? rules : [];
}
