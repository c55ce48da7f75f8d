// The text form in which the golden tests hold a result. It is made from the output files alone, and knows no internal type.

/** In percent of the page. A box may drift by this much, so that an edge near a rounding step fails no test. */
const BOX_TOLERANCE = 1;
const REGION_HEAD = /^(--- \w+) \[([\d ]+)\]/;

/**
 * Lists each region's kind, box (left, top, right and bottom, in percent of the page), flag codes and Markdown.
 * A join shows only in the Markdown file, so that follows if any region continues another.
 */
export function listRegions({ pages }, markdown) {
  const lines = pages.flatMap(({ number, regions }) => [`=== page ${number}`, ...regions.flatMap(linesOf)]);
  if (pages.some(({ regions }) => regions.some(({ continues }) => continues)))
    lines.push('=== Markdown file', markdown.trimEnd());
  return `${lines.join('\n')}\n`;
}

function linesOf({ kind, box, flags, leftOut, continues, markdown }) {
  const edges = box.map((edge) => Math.round(100 * edge));
  const notes = [leftOut && 'left-out', continues && 'continues', ...flags.map(({ code }) => `flag:${code}`)];
  return [[`--- ${kind} [${edges.join(' ')}]`, ...notes.filter(Boolean)].join(' '), markdown, ''];
}

/** Gives `actual` the box of `expected` wherever a region of the same kind is there, within the tolerance. */
export function snapBoxes(actual, expected) {
  const heads = expected.split('\n').flatMap((line) => {
    const match = REGION_HEAD.exec(line);
    return match ? [{ text: match[0], kind: match[1], edges: match[2].split(' ').map(Number) }] : [];
  });
  return actual.replace(new RegExp(REGION_HEAD, 'gm'), (text, kind, box) => {
    const edges = box.split(' ').map(Number);
    const isNear = (head) => head.edges.every((edge, side) => Math.abs(edge - edges[side]) <= BOX_TOLERANCE);
    const at = heads.findIndex((head) => head.kind === kind && isNear(head));
    return at < 0 ? text : heads.splice(at, 1)[0].text;
  });
}
