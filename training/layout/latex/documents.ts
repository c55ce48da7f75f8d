// Whole LaTeX sources.
import { Body } from './body';
import type { DocumentClass } from './classes';
import { figure, FLOAT_MACROS, tabular } from './floats';
import { classTitle, ownTitle, pageStyles, stamp } from './front';
import { MARKER_MACROS, PLAIN_PDF } from './markers';
import { environment, tex } from './source';
import type { Source } from './source';

/** Characters of source that fill a page of one column. */
const PAGE_SIZE = 3700;

// Computer Modern's text fonts are installed only as bitmaps in some encodings, so Latin Modern stands in for them.
const OUTLINE_FONTS = tex`\def\pf@swap#1#2#3{\edef\pf@a{#1}\def\pf@b{#2}\ifx\pf@a\pf@b\def#1{#3}\fi}
\pf@swap\rmdefault{cmr}{lmr}\pf@swap\sfdefault{cmss}{lmss}\pf@swap\ttdefault{cmtt}{lmtt}\normalfont`;

function preamble(declaration: string, extras: string): string {
  return tex`${PLAIN_PDF}
\documentclass${declaration}
\makeatletter
\usepackage{amsmath,graphicx,booktabs,multirow}
\ifdefined\square\else\usepackage{amsfonts}\fi\providecommand\mathbb{\mathbf}
${MARKER_MACROS}${FLOAT_MACROS}
${extras}
${OUTLINE_FONTS}
\makeatother
`;
}

/** What authors change in a general-purpose class. */
function redesign(source: Source, twoColumns: boolean): string {
  const { dice } = source;
  const fonts = dice.pick([
    '',
    '',
    'mathptmx',
    'mathptmx',
    'times',
    'txfonts',
    'mathpazo',
    'charter',
    'newcent',
    'utopia',
  ]);
  const headingFont =
    source.maybe(0.3, tex`\sffamily`) + source.maybe(0.2, tex`\color[rgb]{0,.2,.5}`) + tex`\raggedright`;
  const section = (name: string, level: number, looks: string[]): string =>
    tex`\def${`\\${name}`}{\@startsection{${name}}{${level}}{0pt}{-${dice.whole(7, 18)}pt}{${dice.whole(1, 8)}pt}{\normalfont${headingFont}${dice.pick(looks)}}}`;
  return [
    fonts && tex`\usepackage{${fonts}}`,
    tex`\usepackage{color}\usepackage[${dice.pick(['a4paper', 'letterpaper'])},hmargin=${dice.whole(twoColumns ? 40 : 55, twoColumns ? 72 : 110)}pt,vmargin=${dice.whole(62, 95)}pt]{geometry}`,
    tex`\columnsep=${dice.whole(10, 26)}pt `,
    source.maybe(twoColumns ? 0.1 : 0.4, tex`\parindent0pt\parskip${dice.whole(3, 8)}pt `),
    source.maybe(twoColumns ? 0 : 0.25, tex`\linespread{${dice.pick([1.1, 1.25, 1.6])}}`),
    source.maybe(
      0.6,
      section('section', 1, [tex`\large\bfseries`, tex`\bfseries`, tex`\centering\scshape`, tex`\Large`]) +
        section('subsection', 2, [tex`\bfseries`, tex`\itshape`, tex`\bfseries\itshape`]),
    ),
    source.maybe(
      0.4,
      tex`\def\fnum@figure{\textbf{${dice.pick(['Fig.', 'Figure', 'FIG.'])} \thefigure}}\def\fnum@table{\textbf{Table \thetable}}`,
    ),
  ].join('\n');
}

function listingStyle(source: Source): string {
  const { dice } = source;
  const options = [
    tex`basicstyle=\ttfamily${dice.pick(['', tex`\small`, tex`\footnotesize`])}`,
    `frame=${dice.pick(['none', 'single', 'tb', 'l'])},columns=fullflexible,keepspaces,showstringspaces=false`,
    source.maybe(0.3, tex`numbers=left,numberstyle=\tiny`),
    source.maybe(0.5, tex`backgroundcolor=\color[gray]{.95}`),
    source.maybe(0.5, 'language=Python'),
  ];
  return tex`\usepackage{color,listings}\lstset{${options.join(',')}}`;
}

function lineNumbers(source: Source): string {
  const font = source.dice.pick([tex`\tiny\sffamily`, tex`\scriptsize`, tex`\normalsize`]);
  return tex`\usepackage{lineno}\def\linenumberfont{\normalfont${font}}`;
}

export function paper(
  source: Source,
  { name, options, title, genre, twoColumns, general }: DocumentClass,
  pages: number,
): string {
  const { dice } = source;
  const [manual, chapters] = [genre === 'readme' || genre === 'manual', genre === 'book'];
  const body = new Body(source, { twoColumns, chapters, manual });
  const numbered = genre === 'paper' && general && !twoColumns && dice.chance(0.3);
  const extras = [
    general ? redesign(source, twoColumns) : '',
    manual ? listingStyle(source) : '',
    numbered ? lineNumbers(source) : '',
    genre === 'paper' ? source.maybe(0.2, stamp(source)) : '',
    pageStyles(source),
    // The class would print the title again inside a reference, with the title's code.
    name === 'acmart' ? tex`\settopmatter{printacmref=false}` : '',
  ];
  const own = title === 'own' || (general && !manual && dice.chance(0.6));
  const text = [
    source.maybe(general ? 0.6 : 0.2, tex`\pagestyle{pfRunning}`),
    source.maybe(0.4, tex`\setcounter{page}{${2 * dice.whole(1, 300) + 1}}`),
    chapters
      ? tex`\setcounter{chapter}{${dice.whole(0, 8)}}`
      : own
        ? ownTitle(source, twoColumns)
        : classTitle(source, title),
    tex`\par`,
    numbered ? tex`\linenumbers` : '',
    dice.chance(genre === 'paper' ? 0.06 : 0.3) ? body.contents() : '',
    body.sections(pages * PAGE_SIZE * (twoColumns ? 1.4 : chapters || manual ? 0.65 : 0.85)),
    manual ? '' : body.references(),
    tex`\PfNext0`,
  ];
  const chosen = [
    options,
    general ? dice.pick(['10pt', '10pt', '11pt', '12pt']) : '',
    general ? source.maybe(0.15, 'fleqn') : '',
  ];
  return (
    preamble(`[${chosen.filter(Boolean).join(',')}]{${name}}`, extras.join('\n')) +
    environment('document', text.join('\n'))
  );
}

export function slides(source: Source, theme: string, pages: number): string {
  const { dice } = source;
  const body = new Body(source, { twoColumns: true, chapters: false, manual: false });
  const bullets = (): string =>
    environment(
      dice.pick(['itemize', 'itemize', 'enumerate']),
      dice.several(2, 5, () => tex`${source.next('list')}\item ${source.phrase(3, 14)}\par `).join(''),
    );
  const column = (text: string): string => environment('column', tex`{.48\textwidth}${text}`);
  const contents = [
    bullets,
    () => source.paragraph('text', source.prose(1, 1)) + bullets(),
    () => body.formula(),
    () => environment('center', tabular(source, false, 6)),
    () => environment('center', figure(source, false)),
    () => environment('columns', column(bullets()) + column(figure(source, false))),
    () =>
      dice
        .several(
          1,
          2,
          () =>
            source.next('heading') +
            environment('block', `{${source.phrase(1, 4)}}${source.paragraph('text', source.prose(1, 1))}`),
        )
        .join(''),
  ];
  const frames = dice.several(2 * pages, 2 * pages, () => {
    const section = source.maybe(0.25, tex`\section{${source.phrase(1, 2)}}`);
    return (
      section +
      environment('frame', tex`{${source.span('heading', source.phrase(2, 7))}}${dice.pick(contents)()}\PfNext0`)
    );
  });
  const extras = tex`\usetheme{${theme}}\usecolortheme{${dice.pick(['default', 'beaver', 'dolphin', 'seahorse', 'crane'])}}
${source.maybe(0.7, tex`\setbeamertemplate{navigation symbols}{}`)}\setbeamertemplate{items}[${dice.pick(['default', 'circle', 'square'])}]
\title[${source.title(1, 3)}]{${source.span('title', source.title(3, 9))}}\author[${source.writer.name()}]{${source.span('text', source.person())}}
\date[${source.writer.year()}]{${source.span('text', source.writer.date())}}`;
  return (
    preamble(`[aspectratio=${dice.pick([43, 169])}]{beamer}`, extras) +
    environment('document', tex`\frame{\titlepage}${frames.join('')}`)
  );
}
