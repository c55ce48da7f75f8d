import { listing } from '../content/listings';
import { float, tabular } from './floats';
import { displayMaths, inlineMaths, numberedRows } from './maths';
import { environment, escapeTex, tex } from './source';
import type { Source } from './source';

export interface BodyStyle {
  twoColumns: boolean;
  chapters: boolean;
  /** It has many listings and short paragraphs, as software's documentation has. */
  manual: boolean;
}

const SECTIONS =
  'Introduction,Related Work,Background,Methods,Results,Discussion,Conclusion,Experiments,Preliminaries,Evaluation,Limitations,Proof of Theorem 2,Acknowledgments'.split(
    ',',
  );
const THEOREMS = 'Theorem Lemma Definition Proposition Corollary Remark Example'.split(' ');
const STEPS = ['for', 'while', 'if', 'return', 'end for', 'else', '', '', '', ''];

/** Writes the blocks of a document's body, in proportions that differ from one document to the next. */
export class Body {
  readonly #source: Source;
  readonly #style: BodyStyle;
  readonly #maths: number;
  readonly #notes: number;
  readonly #star: string;
  readonly #titleCase: boolean;

  constructor(source: Source, style: BodyStyle) {
    const { dice } = source;
    this.#source = source;
    this.#style = style;
    this.#maths = style.manual ? 0 : dice.pick([0, 0.15, 0.3, 0.5, 0.9]);
    this.#notes = dice.pick([0, 0.05, 0.1, 0.35]);
    this.#star = source.maybe(style.manual ? 0.6 : 0.15, '*');
    this.#titleCase = dice.chance(0.5);
  }

  /** Writes sections until they hold about this many characters of source. */
  sections(size: number): string {
    const source = this.#source;
    const { dice } = source;
    let text = '';
    for (let at = 0; text.length < size; at++) {
      if (this.#style.chapters && at % 7 === 0) text += this.heading('chapter') + source.maybe(0.6, this.paragraph());
      const level = at ? dice.weighted({ section: 3, subsection: 4, subsubsection: 1 }) : 'section';
      text += this.heading(level);
      if (level === 'section' && dice.chance(0.3)) text += this.heading('subsection');
      // A class may run a heading into what follows, which must then be a paragraph.
      text += this.paragraph() + dice.several(0, 5, () => this.#block()).join('\n');
    }
    return text;
  }

  heading(level: string, words?: string): string {
    const source = this.#source;
    const { dice } = source;
    const most = dice.pick([3, 5, 11]);
    const text =
      words ??
      (dice.chance(0.25) ? dice.pick(SECTIONS) : this.#titleCase ? source.title(1, most) : source.phrase(1, most));
    return `${source.next('heading')}\\${level}${words ? '*' : this.#star}{${text}}\n`;
  }

  paragraph(): string {
    const source = this.#source;
    return source.paragraph('text', this.#text(1, this.#style.manual ? 2 : source.dice.pick([3, 5, 8]), true));
  }

  list(nested = false): string {
    const source = this.#source;
    const { dice } = source;
    const [short, bold] = [dice.chance(0.4), dice.chance(0.2)];
    const items = dice.several(2, 5, () => {
      const lead = bold ? tex`\textbf{${source.phrase(1, 3)}:} ` : '';
      const item = tex`${source.next('list')}\item ${lead}${short ? source.phrase(2, 9) : this.#text(1, 2)}\par `;
      return item + (!nested && dice.chance(0.1) ? this.list(true) : '');
    });
    return environment(
      dice.pick(['itemize', 'enumerate']),
      source.maybe(0.4, tex`\itemsep0pt\parskip0pt`) + items.join(''),
    );
  }

  /** A sentence that leads to a display formula, and perhaps goes on after it. */
  formula(): string {
    const source = this.#source;
    const { dice } = source;
    const terms = this.#style.twoColumns ? 2 : 4;
    const lead = dice.chance(0.6) ? this.#text(1, 2).replace(/\.$/, dice.pick([':', '', ' as'])) : source.phrase(1, 6);
    const steps = dice.several(1, dice.pick([1, 2, 3]), (at) => {
      const link = at
        ? tex`\PfHere{${source.code('text')}}${dice.pick(['and', 'where', 'with', 'so that', `where ${inlineMaths(dice)} is ${this.#text(1, 1)}`])}`
        : '';
      if (dice.chance(0.08)) return tex`${link}\PfHere{0}${numberedRows(dice, terms, () => source.code('formula'))}`;
      return tex`${link}\PfHere{${source.code('formula')}}${displayMaths(dice, terms, dice.chance(0.65))}`;
    });
    const tail = dice.chance(0.6)
      ? tex`\PfHere{${source.code('text')}}where ${inlineMaths(dice)} ${this.#text(1, 2).replace(/^[A-Z]/, (first) => first.toLowerCase())}`
      : '';
    return source.paragraph('text', lead + steps.join('') + tail);
  }

  listing(): string {
    const source = this.#source;
    const { dice } = source;
    const lines = listing(
      dice,
      source.writer,
      source.corpus,
      dice.pick([2, 4, 8, 18]),
      this.#style.twoColumns ? 38 : 64,
    );
    const text = `\n${lines.replace(/[^\n -~]/g, ' ')}`;
    const block = environment(this.#style.manual && dice.chance(0.7) ? 'lstlisting' : 'verbatim', text);
    return tex`${source.next('code')}\begingroup${source.maybe(0.5, tex`\small`)}${block}\endgroup\par `;
  }

  references(): string {
    const source = this.#source;
    const { dice } = source;
    const [marker, style] = [dice.pick(['[#]', '[#]', '#.', '', '']), dice.chance(0.5)];
    const entries = dice.several(6, 28, (at) => {
      const entry = escapeTex(source.writer.reference(style)).replace(
        /(Journal of|Review of|Proceedings)[^,]*/,
        tex`\emph{$&}`,
      );
      return tex`${source.next(marker ? 'list' : 'text')}\item[{${marker.replace('#', String(at + 1))}}]${entry}\par `;
    });
    const shape = marker
      ? tex`\leftmargin2.2em\labelwidth1.8em\labelsep.4em\itemindent0pt`
      : tex`\leftmargin1.2em\itemindent-1.2em\labelwidth0pt\labelsep0pt`;
    const list = environment(
      'list',
      tex`{}{${shape}\parsep0pt\itemsep${dice.pick([0, 0, 2, 6])}pt}${entries.join('')}`,
    );
    const heading = this.heading(
      'section',
      dice.pick(['References', 'References', 'Bibliography', 'Literature Cited']),
    );
    return tex`${heading}{\sloppy${dice.pick(['', tex`\small`, tex`\footnotesize`])}${list}}`;
  }

  contents(): string {
    const source = this.#source;
    const { dice } = source;
    let page = 1;
    const leaders = dice.pick([tex`\dotfill`, tex`\leaders\hbox to.8em{\hss.\hss}\hfill`, tex`\hfill`]);
    const entry = (number: string, fill: string): string =>
      source.paragraph(
        'text',
        tex`\noindent${number}\quad ${source.title(1, 6)} ${fill}\hbox to2em{\hss${(page += dice.whole(0, 5))}}`,
      );
    const parts = dice.several(3, 7, (part) => {
      const head = tex`\medskip{\bfseries${entry(`{${part + 1}}`, tex`\hfill`)}}`;
      return head + dice.several(0, 5, (at) => entry(tex`\hspace*{1.5em}${part + 1}.${at + 1}`, leaders)).join('');
    });
    return tex`${this.heading('section', 'Contents')}{\parskip0pt${parts.join('')}}`;
  }

  #text(fewest: number, most: number, notes = false): string {
    const source = this.#source;
    const { dice } = source;
    const decorate = (word: string): string => {
      if (dice.chance(this.#maths / 8)) return `${word} ${inlineMaths(dice)}`;
      return dice.chance(this.#style.manual ? 0.06 : 0.012)
        ? `\\${dice.pick(['emph', 'texttt', 'textbf'])}{${word}}`
        : word;
    };
    const sentence = (): string => source.prose(1, 1).replace(/(?<= )[a-z]+(?= )/g, decorate);
    const note = (): string =>
      tex`\PfNote{${source.code('footnote')}}{${dice.pick([source.prose(1, 2), source.phrase(3, 9), tex`\texttt{${escapeTex(source.writer.link().slice(0, 42))}}`])}}`;
    return dice
      .several(fewest, most, () => sentence() + (notes && dice.chance(this.#notes / 2) ? note() : ''))
      .join(' ');
  }

  #algorithm(): string {
    const source = this.#source;
    const { dice } = source;
    const caption = source.paragraph('caption', tex`\textbf{Algorithm ${dice.whole(1, 5)}} ${source.phrase(2, 6)}`);
    const numbered = dice.chance(0.7);
    let depth = 0;
    const steps = dice.several(4, 12, (at) => {
      const word = dice.pick(STEPS);
      if (word === 'end for') depth = Math.max(0, depth - 1);
      const indent = /^(for|while|if)$/.test(word) && depth < 3 ? depth++ : depth;
      const rest = /^e/.test(word)
        ? ''
        : dice.pick([
            tex`${inlineMaths(dice)} $\gets$ ${inlineMaths(dice)}`,
            `${source.phrase(1, 4)} ${inlineMaths(dice)}`,
          ]);
      return tex`\leavevmode${numbered ? tex`\hbox to1.5em{\hss\footnotesize ${at + 1}:}` : ''}\hskip${indent + 0.5}em\textbf{${word}} ${rest}\par `;
    });
    const rule = tex`\kern2pt\hrule\kern2pt `;
    return tex`\PfNext0\medskip\noindent\vbox{\hsize\linewidth\parindent0pt\parskip0pt${rule}${caption}${rule}${source.next('code')}${steps.join('')}${rule}}\par\medskip `;
  }

  #block(): string {
    const source = this.#source;
    const { dice } = source;
    const { manual, twoColumns } = this.#style;
    const blocks = {
      paragraph: () => this.paragraph(),
      runIn: () =>
        tex`\smallskip` +
        source.paragraph('text', tex`\noindent\textbf{${source.phrase(1, 5)}.}\quad ${this.#text(2, 4)}`),
      formula: () => this.formula(),
      theorem: () => {
        const head = tex`\noindent{\bfseries ${dice.pick(THEOREMS)} ${dice.whole(1, 6)}.${dice.whole(1, 9)}.} `;
        const statement = source.paragraph('text', tex`${head}{\itshape ${this.#text(1, 3)}}`);
        return tex`\medskip${statement}\medskip${source.maybe(0.5, source.paragraph('text', tex`\noindent\emph{Proof.} ${this.#text(1, 4)}\hfill$\square$`))}`;
      },
      quote: () => environment('quote', source.paragraph('text', this.#text(1, 3))),
      list: () => this.list(),
      listing: () => this.listing() + source.maybe(0.7, this.paragraph()),
      algorithm: () => this.#algorithm(),
      table: () => float(source, 'table', twoColumns),
      inlineTable: () => tex`\PfNext0` + environment('center', tabular(source, !twoColumns, 7)),
      figure: () => float(source, 'figure', twoColumns),
    };
    const maths = this.#maths;
    return blocks[
      dice.weighted({
        ...{
          paragraph: 8,
          runIn: 1,
          formula: 14 * maths,
          theorem: 3 * maths,
          quote: 0.3,
          algorithm: manual ? 0 : 0.25,
        },
        ...{
          list: manual ? 4 : 1.2,
          listing: manual ? 14 : 0.3,
          table: 1.6,
          inlineTable: manual ? 1 : 0.2,
          figure: 1.6,
        },
      })
    ]();
  }
}
