import type { Dice } from '../../generator/dice';
import { Writer } from '../../generator/writer';
import type { Corpus } from '../../generator/writer';
import type { LabelKind } from '../labels';
import { LabelBook } from '../typeset/labelCodes';

export const tex = String.raw;

const ESCAPES: Record<string, string> = {
  ...Object.fromEntries([...'#$%&_'].map((sign) => [sign, `\\${sign}`])),
  ...Object.fromEntries([...'<>|'].map((sign) => [sign, `$${sign}$`])),
  '–': '--',
  '—': '---',
  '−': '$-$',
  '“': '``',
  '”': "''",
  '"': "''",
  '‘': '`',
  '’': "'",
  '±': tex`$\pm$`,
  '×': tex`$\times$`,
  '·': tex`$\cdot$`,
  '•': tex`$\bullet$`,
  '✓': tex`$\surd$`,
  '©': tex`\copyright{}`,
  '£': tex`\pounds{}`,
  '[': '{[}',
  '\u00a0': '~',
  '\n': ' ',
};

/** Drops the characters that TeX's old fonts lack. */
export function escapeTex(text: string): string {
  return text.normalize('NFD').replace(/[^\w ,.;:!?'()\]*+=/@-]|_/gu, (sign) => ESCAPES[sign] ?? '');
}

/** What every part of one LaTeX document is written from. */
export class Source {
  readonly book = new LabelBook();
  readonly writer: Writer;

  constructor(
    readonly dice: Dice,
    readonly corpus: Corpus,
  ) {
    this.writer = new Writer(dice, corpus);
  }

  /** Starts a region, and gives its code. */
  code(kind: LabelKind): number {
    return this.book.add({ kind, region: this.book.newRegion() });
  }

  /** Starts a region with the next paragraph. */
  next(kind: LabelKind): string {
    return tex`\PfNext{${this.code(kind)}}`;
  }

  /** A region in the argument of a command, where the class may print words of its own around it. */
  span(kind: LabelKind, text: string): string {
    return tex`\PfHere{${this.code(kind)}}${text}\PfHere{0}`;
  }

  paragraph(kind: LabelKind, text: string): string {
    return tex`${this.next(kind)}${text}\par `;
  }

  phrase(fewest: number, most: number): string {
    return escapeTex(this.writer.phrase(fewest, most));
  }

  title(fewest: number, most: number): string {
    return escapeTex(this.writer.title(fewest, most));
  }

  prose(fewest: number, most: number): string {
    return escapeTex(this.writer.paragraph(fewest, most));
  }

  person(): string {
    const { dice, writer } = this;
    return `${writer.name()} ${dice.chance(0.3) ? `${writer.name()[0]}. ` : ''}${writer.name()}`;
  }

  /** Gives the text with this chance, and otherwise nothing. */
  maybe(share: number, text: string): string {
    return this.dice.chance(share) ? text : '';
  }
}

export function environment(name: string, body: string): string {
  return `\\begin{${name}}${body.trimEnd()}\n\\end{${name}}\n`;
}
