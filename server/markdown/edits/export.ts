// Converts a region's Markdown, as the user has it, to CSV, LaTeX or plain text.
import { csvOf } from '../csv';
import { codeIn, PLAIN, plainRows, spellAll, tableIn, type Style } from '../readBack';
import { gridOf, type Cell } from '../../core/block';
import { Failure } from '../../util/failure';
import type { ExportFormat } from '../../api/options';

const LATEX_NAMES: Record<string, string> = {
  '\\': '\\textbackslash{}',
  '~': '\\textasciitilde{}',
  '^': '\\textasciicircum{}',
};

const LATEX: Style = {
  text: (text) => text.replace(/[\\~^&%$#_{}]/g, (mark) => LATEX_NAMES[mark] ?? `\\${mark}`),
  maths: (source) => source.replace(/^\$\$([^]*)\$\$$/, '\\[$1\\]'),
  tags: {
    ...PLAIN.tags,
    ...Object.fromEntries(
      Object.entries({
        strong: 'textbf',
        em: 'emph',
        s: 'sout',
        del: 'sout',
        code: 'texttt',
        sub: 'textsubscript',
        sup: 'textsuperscript',
        note: 'textsuperscript',
        h1: 'section*',
        h2: 'section*',
        h3: 'subsection*',
      }).map(([tag, command]) => [tag, (inner: string) => `\\${command}{${inner}}`]),
    ),
  },
};

export function exportRegion(markdown: string, format: ExportFormat): string {
  if (format === 'markdown') return markdown;
  if (format === 'csv') {
    const rows = plainRows(markdown);
    if (!rows) throw new Failure('usage', 'this region is not a table; read it as a table first');
    return csvOf(rows);
  }
  const formula = /^\$\$([^]*)\$\$$/.exec(markdown.trim());
  if (formula) return formula[1].trim();
  const code = codeIn(markdown);
  if (code !== undefined)
    return `\\begin{verbatim}\n${code.replaceAll('\\end{verbatim}', '\\end {verbatim}')}\n\\end{verbatim}`;
  const rows = tableIn(markdown, LATEX);
  return rows ? tabular(rows) : spellAll(markdown, LATEX);
}

/** This is for pasting into a file that is not Markdown. Tabs separate a table's cells, and a list keeps its marks. */
export function plainText(markdown: string): string {
  const rows = plainRows(markdown);
  if (rows) return rows.map((row) => row.join('\t')).join('\n');
  const [mark] = /^ *([-+] |\d+[.)] )?/.exec(markdown)!;
  return codeIn(markdown) ?? mark + spellAll(markdown.slice(mark.length), PLAIN);
}

function tabular(rows: readonly Cell[][]): string {
  const grid = gridOf(rows);
  const lines = grid.map((row) =>
    row
      .flatMap((place, x) => {
        if (!place?.isOrigin)
          return place && row.slice(0, x).some((left) => left?.isOrigin && left.cell === place.cell) ? [] : '';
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
