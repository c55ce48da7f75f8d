import { tableContent } from '../content/tables';
import { FIGURE_LINK } from '../typeset/labelCodes';
import type { TableCell } from '../typeset/tableContent';
import { inlineMaths } from './maths';
import { environment, escapeTex, tex } from './source';
import type { Source } from './source';

/** `\PfFit` shrinks what is wider than the line, and `\PfFigure` lays a link over a figure. */
export const FLOAT_MACROS = tex`
\newbox\pf@box
\long\def\PfFit#1{\leavevmode\setbox\pf@box\hbox{#1}\ifdim\wd\pf@box>\linewidth\resizebox{\linewidth}{!}{\box\pf@box}\else\box\pf@box\fi}
\long\def\PfFigure#1#2{\setbox\pf@box\hbox{\PfFit{#2}}\leavevmode\hbox{\pdfannot width\wd\pf@box height\ht\pf@box depth\dp\pf@box
{/Subtype/Link/Border[0 0 0]/A<</S/URI/URI(${FIGURE_LINK}#1)>>}\box\pf@box}}`;

export function tabular(source: Source, wide: boolean, maxRows: number): string {
  const { dice, book } = source;
  const sort = dice.weighted({ results: 10, counts: 5, records: 3, ticks: 1, pairs: 1, prose: wide ? 3 : 0 });
  const { rows, wraps } = tableContent(dice, source.writer, wide ? 8 : 5, sort === 'prose' ? 5 : maxRows, sort);
  const region = book.newRegion();
  const style = dice.weighted({ booktabs: 5, lines: 3, grid: 3, divided: 2, bare: 0.5 });
  const bar = (edge: number): string => (style === 'grid' || (style === 'divided' && edge === 1) ? '|' : '');
  const share = Math.max(wide ? 0.2 : 0.35, dice.between(1.4, 1.7) / (wraps.length + wraps.filter(Boolean).length));
  const cells = rows.flat();
  const covering = (row: number, column: number): TableCell | undefined =>
    cells.find(
      (cell) =>
        cell.column <= column &&
        column < cell.column + cell.columnSpan &&
        cell.row <= row &&
        row < cell.row + cell.rowSpan,
    );
  const setCell = (cell: TableCell, first: boolean): string => {
    const { row, column, rowSpan, columnSpan, header } = cell;
    const wrapped = wraps[column] && columnSpan === 1;
    const lines = cell.text.split('\n').map((line) => (cell.bold ? tex`\textbf{${escapeTex(line)}}` : escapeTex(line)));
    let text = lines.join(wrapped ? tex`\newline{}` : tex`\\{}`);
    if (!wrapped && lines.length > 1) text = environment('tabular', `{@{}${cell.align[0]}@{}}${text}`).trim();
    const code = first ? book.add({ kind: 'table', region, cell: { row, column, rowSpan, columnSpan, header } }) : 0;
    // A paragraph that starts in the cell must have the cell's code too.
    text = tex`\PfNext{${code}}\PfHere{${code}}${tex`\quad `.repeat(cell.indent)}${text}`;
    if (rowSpan > 1 && !wraps.includes(true) && lines.length === 1) text = tex`\multirow{${rowSpan}}{*}{${text}}`;
    const format = wrapped ? tex`p{${share.toFixed(2)}\linewidth}` : cell.align[0];
    return tex`\multicolumn{${columnSpan}}{${column ? '' : bar(0)}${format}${bar(column + columnSpan)}}{${first ? text : ''}}`;
  };
  const rule = (name: string): string =>
    style === 'bare' ? '' : style === 'booktabs' ? `\\${name}rule ` : tex`\hline `;
  const headRows = rows.findIndex((row) => row.some((cell) => !cell.header));
  const ruleUnder = (row: number): string => {
    if (row === rows.length - 1) return rule('bottom');
    if (style === 'grid')
      return wraps
        .map((_, at) => (covering(row, at) === covering(row + 1, at) ? '' : tex`\cline{${at + 1}-${at + 1}}`))
        .join('');
    if (row === headRows - 1) return rule('mid');
    if (row >= headRows) return rows[row + 1].length === wraps.length ? source.maybe(0.08, rule('mid')) : '';
    const spanning = rows[row].filter((cell) => cell.columnSpan > 1 && cell.rowSpan === 1);
    return spanning
      .map(
        (cell) =>
          `\\${style === 'booktabs' ? 'cmidrule(lr)' : 'cline'}{${cell.column + 1}-${cell.column + cell.columnSpan}}`,
      )
      .join('');
  };
  const lines = rows.map((_, row) => {
    const set = wraps.flatMap((_, column) => {
      const cell = covering(row, column);
      return !cell ? [''] : cell.column === column ? [setCell(cell, cell.row === row)] : [];
    });
    return `${set.join('&')}\\\\${ruleUnder(row)}\n`;
  });
  const spacing = tex`\tabcolsep=${dice.pick([3, 4, 6, 6, 6, 10])}pt\def\arraystretch{${dice.pick([1, 1, 1, 1.15, 1.3])}}`;
  const body = environment('tabular', `{${'l'.repeat(wraps.length)}}${rule('top')}${lines.join('')}`);
  return tex`\PfFit{${dice.pick(['', tex`\small`, tex`\footnotesize`])}${spacing}${body}\unskip}\par `;
}

/** The contents of a `picture` of this size in points. */
function panel(source: Source, width: number, height: number): string {
  const { dice } = source;
  const put = (x: number, y: number, text: string, side = ''): string =>
    tex`\put(${x.toFixed(1)},${y.toFixed(1)}){\makebox(0,0)${side}{${text}}}`;
  const draw = (path: string): string => tex`\put(0,0){\pdfliteral{q .5 w ${path.replace(/(\.\d\d)\d+/g, '$1')} Q}}`;
  const colour = (): string => dice.several(3, 3, () => dice.between(0.1, 0.9)).join(' ');
  const sort = dice.weighted({ lines: 4, bars: 2, bitmap: 4, diagram: 2 });
  if (sort === 'bitmap') {
    const pixels = dice.several(48, 48, () => dice.whole(48, 240).toString(16)).join('');
    return draw(`${width} 0 0 ${height} 0 0 cm BI /W 4 /H 4 /BPC 8 /CS /RGB /F /AHx ID ${pixels}> EI`);
  }
  if (sort === 'diagram') {
    const [across, down] = [Math.max(1, Math.floor(width / dice.between(60, 90))), dice.whole(2, 4)];
    const [w, h] = [width / across, height / down];
    const node = (at: number): string => {
      const [x, y] = [(at % across) * w, Math.floor(at / across) * h];
      const link =
        y + 1.5 * h < height ? `${x + w / 2} ${y + 0.8 * h} m ${x + w / 2 + dice.whole(-9, 9)} ${y + 1.1 * h} l S` : '';
      const box = `${dice.pick(['1 g', '.9 g', '.8 .9 1 rg'])} ${x + 4} ${y + 0.1 * h} ${w - 8} ${0.7 * h} re B`;
      return (
        draw(`${box} ${link}`) +
        put(x + w / 2, y + 0.45 * h, dice.chance(0.2) ? inlineMaths(dice) : source.phrase(1, 2))
      );
    };
    return dice.several(across * down, across * down, node).join('');
  }
  const [left, bottom, ticks, step] = [30, 22, dice.whole(3, 6), dice.pick([0.2, 1, 5, 10, 25, 100])];
  const [w, h] = [width - left - 4, height - bottom - 10];
  const grid = dice.chance(0.3);
  const axes = dice.several(ticks, ticks, (at) => {
    const [x, y] = [left + (w * at) / ticks, bottom + (h * at) / (ticks - 1)];
    const marks = draw(`${x} ${bottom} m ${x} ${bottom + 3} l ${left} ${y} m ${left + (grid ? w : 3)} ${y} l S`);
    return (
      marks + put(x, bottom - 6, String(at * ticks)) + put(left - 2, y, (at * step).toFixed(step < 1 ? 1 : 0), '[r]')
    );
  });
  const curve = (series: number): string => {
    const points = dice.several(
      12,
      12,
      (at) =>
        `${left + (w * at) / 11} ${bottom + h * (0.15 * series + 0.03 * at + dice.between(0, 0.2))} ${at ? 'l' : 'm'}`,
    );
    return (
      draw(`${colour()} RG ${points.join(' ')} S`) +
      source.maybe(0.7, put(left + 8, bottom + h - 7 - 8 * series, source.phrase(1, 2), '[l]'))
    );
  };
  const bars = dice.several(
    ticks,
    ticks,
    (at) => `${left + (w * (at + 0.2)) / ticks} ${bottom} ${(0.6 * w) / ticks} ${h * dice.between(0.1, 1)} re`,
  );
  return [
    draw(
      dice.chance(0.6)
        ? `${left} ${bottom} ${w} ${h} re S`
        : `${left} ${bottom + h} m ${left} ${bottom} l ${left + w} ${bottom} l S`,
    ),
    ...axes,
    sort === 'bars' ? draw(`${colour()} rg ${bars.join(' ')} f`) : dice.several(1, 4, curve).join(''),
    put(left + w / 2, 4, source.phrase(1, 3)),
    put(4, bottom + h / 2, tex`\rotatebox{90}{${source.phrase(1, 2)}}`),
    source.maybe(0.3, put(left + w / 2, height - 4, source.phrase(2, 4))),
  ].join('');
}

export function figure(source: Source, wide: boolean): string {
  const { dice, book } = source;
  const region = book.newRegion();
  const code = book.add({ kind: 'figure', region });
  const count = dice.pick(wide ? [1, 1, 2, 2, 3] : [1, 1, 1, 2]);
  const width = Math.round(((wide ? 400 : 230) * dice.between(count > 1 ? 0.9 : 0.55, 1.1)) / count);
  const height = Math.round(Math.min(170, width * dice.between(0.5, 0.9)));
  const lettered = count > 1 && dice.chance(0.7);
  const panels = dice.several(count, count, (at) => {
    const picture = environment('picture', `(${width},${height})${panel(source, width, height)}`).trim();
    return lettered
      ? tex`\shortstack{${picture}\\[3pt]\footnotesize(${'abc'[at]}) ${source.maybe(0.6, source.phrase(1, 3))}}`
      : picture;
  });
  const font = dice.pick([tex`\tiny`, tex`\scriptsize`, tex`\footnotesize`]) + source.maybe(0.7, tex`\sffamily`);
  return tex`\PfNext{${code}}\PfFigure{${region}}{\PfHere{${code}}\unitlength=1bp${font}${panels.join(tex`\quad`)}}\par `;
}

export function float(source: Source, sort: 'table' | 'figure', twoColumns: boolean): string {
  const { dice } = source;
  const starred = twoColumns && dice.chance(0.3);
  const wide = starred || !twoColumns;
  const caption = (): string => {
    const code = source.code('caption');
    const lead = source.maybe(0.2, tex`\textbf{${source.phrase(2, 6)}.} `);
    const text = dice.chance(0.5) ? source.phrase(3, 12) + source.maybe(0.6, '.') : source.prose(1, 3);
    // A short caption is a box and no paragraph, so the code is also set in a box of no height before it.
    return tex`\PfNext{${code}}\csname pf@mark\endcsname{here ${code}}\caption{${lead}${text}}`;
  };
  const above = dice.chance(sort === 'table' ? 0.7 : 0.05);
  const parts = [
    above ? caption() + source.maybe(0.6, tex`\smallskip`) : '',
    sort === 'table' ? tabular(source, wide, dice.pick([5, 8, 14])) : figure(source, wide),
    sort === 'table' && above && dice.chance(0.3)
      ? tex`\smallskip{\footnotesize\raggedright${source.paragraph('text', dice.pick(['Note: ', 'Source: ', '$^a$', '* ']) + source.prose(1, 1))}}`
      : '',
    above ? '' : caption(),
  ];
  const place = starred ? '[t]' : dice.pick(['[tb]', '[htbp]', '[!ht]', '[!htb]']);
  return (
    tex`\PfNext0` +
    environment(sort + (starred ? '*' : ''), tex`${place}\PfPush\centering ${parts.join('')}\par\PfPop\PfNext0`)
  );
}
