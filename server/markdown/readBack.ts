// A region's Markdown, read back as a renderer would.
import MarkdownIt from 'markdown-it';
import { parseFragment, type DefaultTreeAdapterTypes as Html } from 'parse5';
import type { Cell } from '../core/block';
import { footnoteRule, raised } from '../text/footnotes';
import { MATHS_IN_MARKDOWN } from '../text/text';

/** How text, maths and the tags that matter are spelt. */
export interface Style {
  text(text: string): string;
  maths(source: string): string;
  tags: Record<string, ((inner: string) => string) | undefined>;
}

// It stands for a formula while the rest is parsed. No text has it: it is one of Unicode's noncharacters.
const HOLE = /\uFDD3(\d+)\uFDD3/;

const inTildes = (inner: string): string => `~~${inner}~~`;

/**
 * The tag `note` holds a footnote's mark, which must not pass for one more digit of a number.
 * Struck text keeps its tildes, since it must not pass for live text.
 */
export const PLAIN: Style = {
  text: (text) => text,
  maths: (source) => source,
  tags: { br: () => ' ', note: raised, s: inTildes, del: inTildes },
};

const markdownIt = new MarkdownIt({ html: true });
markdownIt.inline.ruler.before('link', 'footnote', footnoteRule('note'));

export function codeIn(markdown: string): string | undefined {
  const [token, ...more] = markdownIt.parse(markdown, {});
  return token?.type === 'fence' && more.length === 0 ? token.content.replace(/\n$/, '') : undefined;
}

function parse(markdown: string, style: Style): { root: Html.ParentNode; spell: (node: Html.Node) => string } {
  const formulas: string[] = [];
  const holed = markdown
    .replaceAll('\uFDD3', '')
    .replace(MATHS_IN_MARKDOWN, (source) => `\uFDD3${formulas.push(source) - 1}\uFDD3`);
  const spell = (node: Html.Node): string => {
    if ('value' in node)
      return node.value
        .split(HOLE)
        .map((piece, at) => (at % 2 ? style.maths(formulas[Number(piece)] ?? '') : style.text(piece)))
        .join('');
    const inner = 'childNodes' in node ? node.childNodes.map(spell).join('') : '';
    return style.tags[node.nodeName]?.(inner) ?? inner;
  };
  return { root: parseFragment(markdownIt.render(holed)), spell };
}

export function spellAll(markdown: string, style: Style): string {
  const { root, spell } = parse(markdown, style);
  return spell(root).trim();
}

function elementsIn(node: Html.ParentNode, ...names: string[]): Html.Element[] {
  return node.childNodes.flatMap((child) =>
    !('tagName' in child) ? [] : names.includes(child.tagName) ? child : elementsIn(child, ...names),
  );
}

export function tableIn(markdown: string, style: Style): Cell[][] | undefined {
  const { root, spell } = parse(markdown, style);
  const table = elementsIn(root, 'table').at(0);
  const span = ({ attrs }: Html.Element, wanted: string): number =>
    Math.min(1000, Math.max(1, Math.floor(Number(attrs.find(({ name }) => name === wanted)?.value)) || 1));
  return (
    table &&
    elementsIn(table, 'tr').map((row) =>
      elementsIn(row, 'td', 'th').map((cell) => ({
        text: spell(cell).trim(),
        header: cell.tagName === 'th',
        rowSpan: span(cell, 'rowspan'),
        columnSpan: span(cell, 'colspan'),
      })),
    )
  );
}

/** Every row as wide as the widest. A cell is in each place that it covers, and `isOwn` in its first. */
export function gridOf(rows: readonly Cell[][]): ({ cell: Cell; isOwn: boolean } | undefined)[][] {
  const grid = rows.map((): { cell: Cell; isOwn: boolean }[] => []);
  rows.forEach((cells, y) => {
    let x = 0;
    for (const cell of cells) {
      while (grid[y][x]) x++;
      for (const [down, row] of grid.slice(y, y + cell.rowSpan).entries())
        for (let across = 0; across < cell.columnSpan; across++) row[x + across] = { cell, isOwn: down + across === 0 };
    }
  });
  const length = Math.max(0, ...grid.map((row) => row.length));
  return grid.map((row) => Array.from({ length }, (_, x) => row[x]));
}

/** The table's cells as plain text. A cell that spans is in its first place, and leaves the others empty. */
export function plainRows(markdown: string): string[][] | undefined {
  const rows = tableIn(markdown, PLAIN);
  return rows && gridOf(rows).map((row) => row.map((place) => (place?.isOwn ? place.cell.text : '')));
}
