// A region's Markdown, as the user has it, in other formats.
import MarkdownIt from 'markdown-it';
import { parseFragment, type DefaultTreeAdapterTypes as Html } from 'parse5';
import type { Cell } from '../document/block';
import { Failure } from '../document/failure';
import type { ExportFormat } from '../document/options';
import { MATHS_IN_MARKDOWN } from '../document/text';

/** How text, maths and the tags that matter are spelt. */
interface Style {
  text(text: string): string;
  maths(source: string): string;
  tags: Record<string, ((inner: string) => string) | undefined>;
}

// It stands for a formula while the rest is parsed. No text has it: it is one of Unicode's noncharacters.
const HOLE = /\uFDD3(\d+)\uFDD3/;
const LATEX_NAMES: Record<string, string> = {
  '\\': '\\textbackslash{}',
  '~': '\\textasciitilde{}',
  '^': '\\textasciicircum{}',
};

const PLAIN: Style = { text: (text) => text, maths: (source) => source, tags: { br: () => ' ' } };
const LATEX: Style = {
  text: (text) => text.replace(/[\\~^&%$#_{}]/g, (mark) => LATEX_NAMES[mark] ?? `\\${mark}`),
  maths: (source) => source.replace(/^\$\$([^]*)\$\$$/, '\\[$1\\]'),
  tags: {
    ...PLAIN.tags,
    ...Object.fromEntries(
      Object.entries({
        strong: 'textbf',
        em: 'emph',
        code: 'texttt',
        sub: 'textsubscript',
        sup: 'textsuperscript',
        h1: 'section*',
        h2: 'section*',
        h3: 'subsection*',
      }).map(([tag, command]) => [tag, (inner: string) => `\\${command}{${inner}}`]),
    ),
  },
};

const markdownIt = new MarkdownIt({ html: true });

export function exportRegion(markdown: string, format: ExportFormat): string {
  if (format === 'markdown') return markdown;
  const rows = tableIn(markdown, format === 'csv' ? PLAIN : LATEX);
  if (format === 'csv') {
    if (!rows) throw new Failure('usage', 'this region is not a table; read it as a table first');
    return gridOf(rows)
      .map((row) => `${row.map((place) => csvField(place?.isOwn ? place.cell.text : '')).join()}\r\n`)
      .join('');
  }
  const [formula, code] = [/^\$\$([^]*)\$\$$/.exec(markdown.trim()), codeIn(markdown)];
  if (formula) return formula[1].trim();
  if (code !== undefined)
    return `\\begin{verbatim}\n${code.replaceAll('\\end{verbatim}', '\\end {verbatim}')}\n\\end{verbatim}`;
  return rows ? tabular(rows) : spellAll(markdown, LATEX);
}

/** For a file that is not Markdown. A table's cells are parted by tabs, and a list keeps its marks. */
export function plainText(markdown: string): string {
  const rows = tableIn(markdown, PLAIN);
  if (rows)
    return gridOf(rows)
      .map((row) => row.map((place) => (place?.isOwn ? place.cell.text : '')).join('\t'))
      .join('\n');
  const [mark] = /^ *([-+] |\d+[.)] )?/.exec(markdown)!;
  return codeIn(markdown) ?? mark + spellAll(markdown.slice(mark.length), PLAIN);
}

function codeIn(markdown: string): string | undefined {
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

function spellAll(markdown: string, style: Style): string {
  const { root, spell } = parse(markdown, style);
  return spell(root).trim();
}

function elementsIn(node: Html.ParentNode, ...names: string[]): Html.Element[] {
  return node.childNodes.flatMap((child) =>
    !('tagName' in child) ? [] : names.includes(child.tagName) ? child : elementsIn(child, ...names),
  );
}

function tableIn(markdown: string, style: Style): Cell[][] | undefined {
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
function gridOf(rows: readonly Cell[][]): ({ cell: Cell; isOwn: boolean } | undefined)[][] {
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

/** A spreadsheet would run a cell that starts like a formula. A signed number stays a number. */
function csvField(text: string): string {
  const inert = /^[=+@\t\r-]/.test(text) && !/^[+-][\d.,]*%?$/.test(text) ? `'${text}` : text;
  return /[",\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

function tabular(rows: readonly Cell[][]): string {
  const grid = gridOf(rows);
  const lines = grid.map((row) =>
    row
      .flatMap((place, x) => {
        if (!place?.isOwn)
          return place && row.slice(0, x).some((left) => left?.isOwn && left.cell === place.cell) ? [] : '';
        const { text, columnSpan } = place.cell;
        return columnSpan > 1 ? `\\multicolumn{${columnSpan}}{c}{${text}}` : text;
      })
      .join(' & '),
  );
  return [
    `\\begin{tabular}{${'l'.repeat(grid[0]?.length ?? 0)}}`,
    ...lines.map((line) => `${line} \\\\`),
    '\\end{tabular}',
  ].join('\n');
}
