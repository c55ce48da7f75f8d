// Title blocks and page styles.
import { environment, escapeTex, tex } from './source';
import type { Source } from './source';

function affiliation(source: Source): string {
  const { dice, writer } = source;
  return `${dice.pick(['Department of', 'Institute for', 'School of'])} ${source.title(1, 2)}, ${writer.name()} University${source.maybe(0.5, `, ${writer.name()} ${dice.whole(1e4, 9e4)}`)}`;
}

function keywords(source: Source): string {
  const { dice } = source;
  const words = dice.several(3, 6, () => source.phrase(1, 3)).join(dice.pick([', ', '; ', tex` $\cdot$ `]));
  return source.paragraph(
    'text',
    tex`\noindent\textbf{${dice.pick(['Keywords:', 'Key words.', 'Index Terms---'])}} ${words}`,
  );
}

/** Lets the class set the title. Some classes want the abstract before `\maketitle`. */
export function classTitle(source: Source, abstract: 'before' | 'after' | 'none'): string {
  const title = tex`\title{${source.span('title', source.title(4, 14))}}`;
  const author = tex`\author{${source.span('text', source.dice.several(1, 3, () => source.person()).join(', '))}}`;
  if (abstract === 'none') return tex`${title}${author}\maketitle `;
  const heading = abstract === 'after' ? source.next('heading') : '';
  const summary =
    heading + environment('abstract', tex`\PfJoin{${source.code('text')}}${source.prose(3, 7)}\PfHere{0}`);
  return abstract === 'before'
    ? tex`${title}${author}${summary}\maketitle `
    : tex`${title}${author}\maketitle ${summary}\par${source.maybe(0.4, keywords(source))}`;
}

/** A title block in the manner of one of many journals. */
export function ownTitle(source: Source, twoColumns: boolean): string {
  const { dice, writer } = source;
  const gap = (): string => tex`\vskip${dice.whole(3, 18)}pt `;
  const line = (font: string, text: string): string => `{${font} ${source.paragraph('text', text)}}${gap()}`;
  const rule = source.maybe(0.25, tex`\hrule height${dice.pick([0.4, 1, 3])}pt${gap()}`);
  const size = dice.whole(13, 24);
  const font = tex`\fontsize{${size}}{${size + 3}}\selectfont${source.maybe(0.65, tex`\bfseries`)}${dice.pick(['', '', tex`\sffamily`, tex`\scshape`])}`;
  const masthead = tex`{\footnotesize\raggedright\PfNext1${journalLine(source)}\hfill ${source.maybe(0.6, `ISSN ${dice.whole(1000, 9999)}-${dice.whole(1000, 9999)}`)}\par ${source.maybe(0.6, doi(source))}\par}\vskip20pt `;
  const card = (): string =>
    tex`\parbox[t]{.3\textwidth}{\centering${source.paragraph('text', tex`\textbf{${source.person()}}\\${writer.name()} University\\{\small\ttfamily ${writer.name().toLowerCase()}@example.edu}`)}}`;
  const byline = (): string =>
    line(
      dice.pick([tex`\large`, tex`\bfseries`, '']),
      dice.several(1, 8, () => `${source.person()}$^{${dice.whole(1, 3)}}$`).join(', '),
    ) +
    line(
      dice.pick([tex`\small`, tex`\footnotesize\itshape`]),
      dice.several(1, 4, (at) => `$^${at + 1}$${affiliation(source)}`).join(tex`\\`),
    );
  const summary = (): string => {
    const word = dice.pick(['Abstract', 'ABSTRACT', 'Summary']);
    const heading = dice.chance(0.6)
      ? tex`{\bfseries${source.maybe(0.5, tex`\centering`)}${source.paragraph('heading', word)}}\smallskip`
      : '';
    const text = source.paragraph('text', `${heading ? '' : tex`\textbf{${word}.} `}${source.prose(4, 8)}`);
    const inset = twoColumns ? dice.pick([0, 12]) : dice.pick([0, 20, 36]);
    return tex`{\parindent0pt\leftskip${inset}pt\rightskip${inset}pt${source.maybe(0.6, tex`\small`)}${heading}${text}\smallskip${source.maybe(0.6, keywords(source))}}${gap()}`;
  };
  const head = [
    tex`{\parindent0pt${dice.pick([tex`\centering`, tex`\raggedright`])}`,
    source.maybe(0.4, masthead),
    dice.chance(0.2) ? line(tex`\sffamily`, dice.pick(['RESEARCH ARTICLE', 'Original Paper', 'Review'])) : '',
    `${rule}{${font}${source.paragraph('title', source.title(4, 15))}}${gap()}${rule}`,
    dice.chance(0.3) ? tex`\PfNext0\leavevmode${dice.several(2, 3, card).join(tex`\quad`)}\par${gap()}` : byline(),
    dice.chance(0.4) ? line(tex`\small`, `Received ${writer.date()}; accepted ${writer.date()}`) : '',
    '}',
  ].join('');
  const style = source.maybe(0.6, tex`\thispagestyle{pfFirst}`);
  if (!twoColumns) return style + head + summary();
  return dice.chance(0.5)
    ? tex`\twocolumn[{${head}${summary()}}]${style}`
    : tex`\twocolumn[{${head}}]${style}${summary()}`;
}

function journalLine(source: Source): string {
  const { dice, writer } = source;
  const [name, page] = [source.title(1, 3), dice.whole(1, 900)];
  return dice.pick([
    `Journal of ${name} ${dice.whole(1, 90)} (${writer.year()}) ${page}--${page + 14}`,
    tex`\MakeUppercase{Transactions on ${name}}, VOL. ${dice.whole(1, 60)}, NO. ${dice.whole(1, 12)}, ${writer.year()}`,
    `Proceedings of the ${dice.whole(4, 20)}th Conference on ${name}, pages ${page}--${page + 9}`,
    `Preprint submitted to ${name}`,
  ]);
}

function doi(source: Source): string {
  const { dice } = source;
  return `${dice.pick(['DOI: ', 'doi:', 'https://doi.org/'])}10.${dice.whole(1000, 9999)}/${dice.whole(1e5, 1e7)}`;
}

/** Defines the page styles `pfFirst` and `pfRunning`. */
export function pageStyles(source: Source): string {
  const { dice, writer } = source;
  const number = dice.pick([
    tex`\thepage`,
    tex`\thepage`,
    tex`Page \thepage\ of 24`,
    tex`\textbf{\thepage}`,
    tex`--\,\thepage\,--`,
  ]);
  const font = tex`\normalfont${dice.pick([tex`\small`, tex`\footnotesize`, tex`\scriptsize`, ''])}${dice.pick(['', '', tex`\itshape`, tex`\sffamily`, tex`\scshape`])}`;
  const rule = source.maybe(0.35, tex`\rlap{\rule[-4pt]{\textwidth}{.4pt}}`);
  const line = (...parts: string[]): string => `${font} ${parts.join(tex`\hfil `)}`;
  const [title, authors] = [source.title(2, 6), `${writer.name()} et al.`];
  const numberAbove = dice.chance(0.55);
  const [above, below] = numberAbove ? [number, ''] : ['', number];
  const centred = dice.chance(0.4) ? [''] : [];
  const foot = dice.chance(0.5) ? line('', below, '') : line(dice.pick([journalLine(source), doi(source), '']), below);
  const licence = dice.several(
    1,
    3,
    (at) =>
      [tex`\copyright\ ${writer.year()} ${source.title(1, 3)}. All rights reserved.`, journalLine(source), doi(source)][
        at
      ],
  );
  const firstFoot = tex`\parbox[t]{\textwidth}{\normalfont\footnotesize${source.maybe(0.5, tex`\centering`)} ${licence.join(tex`\\`)}}`;
  const style = (name: string, odd: string, even: string, bottom: string): string =>
    tex`\def\ps@${name}{\def\@oddhead{${odd}}\def\@evenhead{${even}}\def\@oddfoot{${bottom}}\let\@evenfoot\@oddfoot}`;
  return (
    style(
      'pfRunning',
      rule + line(...centred, title, above),
      rule + line(above, dice.pick([authors, journalLine(source)]), ...centred),
      foot,
    ) + style('pfFirst', source.maybe(0.3, line(journalLine(source), '')), '', firstFoot)
  );
}

/** A preprint server's stamp up the first page's left margin. */
export function stamp(source: Source): string {
  const { dice, writer } = source;
  const text = `arXiv:${dice.whole(1001, 2412)}.${dice.whole(10000, 19999)}v${dice.whole(1, 3)} [cs.LG] ${escapeTex(writer.date())}`;
  return tex`\AddToHookNext{shipout/foreground}{\put(18,-560){\rotatebox{90}{\fontsize{20}{20}\usefont{OT1}{ptm}{m}{n}${text}}}}`;
}
