import { range } from 'es-toolkit';

/** The origin of a unit that comes from no source text, such as markup. */
const NO_ORIGIN = -1;

export type TextLike = TracedText | string;

/**
 * An immutable string whose every UTF-16 unit remembers the offset in a source text that it came from.
 * A place in the source can so be found again after any amount of escaping and markup.
 * The origins are worked out when they are first asked for, since most texts have no flag and no footnote to find.
 */
export class TracedText {
  #origins: readonly number[] | undefined;

  private constructor(
    readonly text: string,
    private readonly findOrigins: () => number[],
  ) {}

  /** `offset` is where this text starts in the source. */
  static source(text: string, offset = 0): TracedText {
    return new TracedText(text, () => range(offset, offset + text.length));
  }

  /** A plain string has no origin. */
  static from(text: TextLike): TracedText {
    return typeof text === 'string' ? new TracedText(text, () => new Array<number>(text.length).fill(NO_ORIGIN)) : text;
  }

  static join(parts: readonly TextLike[], separator = ''): TracedText {
    if (parts.length === 1) return TracedText.from(parts[0]);
    const pieces = separator === '' ? [...parts] : parts.flatMap((part) => [separator, part]).slice(1);
    let text = '';
    for (const piece of pieces) text += piece.toString();
    return new TracedText(text, () => pieces.flatMap((piece) => TracedText.from(piece).origins));
  }

  get origins(): readonly number[] {
    return (this.#origins ??= this.findOrigins());
  }

  toString(): string {
    return this.text;
  }

  slice(start: number, end = this.text.length): TracedText {
    if (start === 0 && end === this.text.length) return this;
    return new TracedText(this.text.slice(start, end), () => this.origins.slice(start, end));
  }

  trim(): TracedText {
    return this.slice(this.text.length - this.text.trimStart().length, this.text.trimEnd().length);
  }

  split(separator: string): TracedText[] {
    let next = 0;
    return this.text.split(separator).map(({ length }) => {
      const start = next;
      next += length + separator.length;
      return this.slice(start, start + length);
    });
  }

  /** Gives another spelling of the same text. Its units share out the origins evenly. */
  spelt(text: string): TracedText {
    const originAt = (at: number): number => this.origins[Math.floor((at * this.text.length) / text.length)];
    return new TracedText(text, () => range(text.length).map((at) => originAt(at) ?? NO_ORIGIN));
  }

  /** `pattern` must be global. A replacement that is a plain string takes over the origins of the match. */
  replace(pattern: RegExp, replacement: string | ((match: TracedText) => TextLike)): TracedText {
    if (this.text.search(pattern) < 0) return this;
    const parts: TracedText[] = [];
    let end = 0;
    for (const { 0: found, index } of this.text.matchAll(pattern)) {
      const match = this.slice(index, index + found.length);
      const result = typeof replacement === 'string' ? replacement : replacement(match);
      parts.push(this.slice(end, index), typeof result === 'string' ? match.spelt(result) : result);
      end = index + found.length;
    }
    return TracedText.join([...parts, this.slice(end)]);
  }

  /** The stretch from the first to the last unit that came from this stretch of the source, if any did. */
  locate(start: number, end: number): [start: number, end: number] | undefined {
    const isInside = (origin: number): boolean => origin >= start && origin < end;
    const first = this.origins.findIndex(isInside);
    return first < 0 ? undefined : [first, this.origins.findLastIndex(isInside) + 1];
  }

  /** The stretch of the source that this text came from, if any of it did. */
  sourceSpan(): [start: number, end: number] | undefined {
    const known = this.origins.filter((origin) => origin !== NO_ORIGIN);
    return known.length > 0 ? [known[0], known[known.length - 1] + 1] : undefined;
  }
}

/** A tag for template literals, which keeps the origins of the values. */
export function traced(literals: TemplateStringsArray, ...values: TextLike[]): TracedText {
  const parts: TextLike[] = [literals[0]];
  for (const [at, value] of values.entries()) parts.push(value, literals[at + 1]);
  return TracedText.join(parts);
}
