import { symbolsOf } from '../../server/text/latex';

// Commands that draw nothing in a cell, with their arguments.
const RULES =
  /\\(top|mid|bottom)rule(\[[^\]]*\])?|\\(hline|hdashline|addlinespace)(\[[^\]]*\])?|\\c(midrule|line|dashline)(\[[^\]]*\])?(\([^)]*\))?\{[^}]*\}|\\specialrule(\{[^}]*\}){3}|\\noalign\{[^}]*\}/g;
const LOOKS = /\\((row|cell|text)?color|[hv]space\*?|rule|rotatebox|cite\w*)(\[[^\]]*\])?\{[^}]*\}/g;

/** Cuts at a separator, outside braces and inner environments. */
function splitOutside(text: string, separator: '&' | '\\\\'): string[] {
  const parts = [''];
  let depth = 0;
  for (const [token] of text.matchAll(/\\(begin|end)\b|\\[^]|[^]/g)) {
    depth += Number(token === '{' || token === '\\begin') - Number(token === '}' || token === '\\end');
    if (token === separator && depth === 0) parts.push('');
    else parts[parts.length - 1] += token;
  }
  return parts;
}

/** What a cell shows, without spaces, which readers place in their own ways. It is safe in HTML. */
export function cellText(latex: string): string {
  return latex
    .replace(/(?<!\\)\$([^$]+)\$/g, (_, maths: string) => symbolsOf(maths)?.join('') ?? maths)
    .replace(/\\begin\{tabular\}(\[\w\])?\{(@\{\}|[^}])*\}|\\end\{tabular\}|\\[a-zA-Z]+\*?(\[\w+\])?|[\\{}~\s<>&]/g, '')
    .normalize('NFKC')
    .replace(/[−–—]|--+/g, '-');
}

/** A LaTeX tabular as an HTML table, with its spans. */
export function tabularToHtml(latex: string): string {
  const body = latex
    .replace(/(?<!\\)%.*/g, '')
    .replace(
      /^[^]*?\\begin\{tabular\*?\}(\[\w\])?\s*\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}|\\end\{tabular\*?\}(?![^]*\\end\{tabular)[^]*$/g,
      '',
    )
    .replace(/\\(tabularnewline|cr)\b/g, '\\\\')
    .replace(RULES, '')
    .replace(LOOKS, '');
  const coveredUntil: number[] = [];
  const rows = splitOutside(body, '\\\\')
    .map((row) => row.replace(/^\[[^\]]*(pt|ex|em|mm)\]/, ''))
    .filter((row) => row.trim() !== '');
  const html = rows.map((row, y) => {
    let x = 0;
    const cells = splitOutside(row, '&').map((cell) => {
      const columns = Number(/\\multicolumn\{(\d+)/.exec(cell)?.[1] ?? 1);
      const down = Number(/\\multirow(?:\[\w\])?\{(\d+)/.exec(cell)?.[1] ?? 1);
      const text = cellText(cell.replace(/\\multi(column|row)(\[\w\])?\{[-\d.]+\}(\*|\{(?:[^{}]|\{[^{}]*\})*\})/g, ''));
      const isCovered = text === '' && y < coveredUntil[x];
      if (!isCovered) coveredUntil[x] = y + down;
      x += columns;
      return isCovered ? '' : `<td colspan="${columns}" rowspan="${down}">${text}</td>`;
    });
    return `<tr>${cells.join('')}</tr>`;
  });
  return `<table>${html.join('')}</table>`;
}
