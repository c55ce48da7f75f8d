import type { Dice } from './dice';

/** The file that corpus.py writes. An article is a list of sentences. */
export interface Corpus {
  encyclopedia: string[][];
  addresses: string[][];
  languages: Record<string, string[]>;
  listings: string[];
}

const SMALL_WORDS = /^(a|an|and|as|at|by|for|from|in|is|of|on|or|that|the|to|was|with)$/i;
const MONTHS = 'January February March April May June July August September October November December'.split(' ');

/** The words of one page. Its prose runs on from one place in one article. */
export class Writer {
  readonly #dice: Dice;
  readonly #sentences: readonly string[];
  readonly #names: string[];
  readonly #citing: 'none' | 'numbers' | 'authors';
  #place: number;

  constructor(dice: Dice, corpus: Corpus, language?: string) {
    this.#dice = dice;
    const articles = dice.chance(0.7) ? corpus.encyclopedia : corpus.addresses;
    // Picking by sentence means that a short article is not used over and over.
    this.#sentences = language ? corpus.languages[language] : articles.flat();
    this.#place = dice.whole(0, this.#sentences.length - 1);
    this.#names = dice
      .pick(corpus.encyclopedia)
      .join(' ')
      .match(/(?<=[a-z] )[A-Z][a-z]{3,}/g) ?? ['North'];
    this.#citing = language ? 'none' : dice.weighted({ none: 7, numbers: 1, authors: 2 });
  }

  sentence(): string {
    return this.#sentences[this.#place++ % this.#sentences.length];
  }

  paragraph(fewest: number, most: number): string {
    return this.#dice.several(fewest, most, () => this.#cited(this.sentence())).join(' ');
  }

  phrase(fewest: number, most: number): string {
    const sentence = this.sentence().replace(/[,;:.()"“”]/g, '');
    const count = this.#dice.whole(fewest, most);
    if (!sentence.includes(' ')) return sentence.slice(0, 2 * count);
    const all = sentence.split(' ');
    const start = this.#dice.whole(0, Math.max(0, all.length - count - 1));
    const words = all.slice(start).slice(SMALL_WORDS.test(all[start]) ? 1 : 0, count + 1);
    while (words.length > 1 && (words.length > count || SMALL_WORDS.test(words[words.length - 1]))) words.pop();
    return capitalise(words.join(' ') || all[0]);
  }

  title(fewest: number, most: number): string {
    return this.phrase(fewest, most).replace(/\S+/g, (word) => (SMALL_WORDS.test(word) ? word : capitalise(word)));
  }

  name(): string {
    return this.#dice.pick(this.#names);
  }

  year(): number {
    return this.#dice.whole(this.#dice.chance(0.7) ? 2008 : 1960, 2024);
  }

  date(): string {
    const [day, month] = [this.#dice.whole(1, 28), this.#dice.pick(MONTHS)];
    return this.#dice.pick([`${day} ${month} ${this.year()}`, `${month} ${day}, ${this.year()}`]);
  }

  link(): string {
    const dice = this.#dice;
    if (dice.chance(0.3)) return `https://doi.org/10.${dice.whole(1000, 9999)}/${dice.whole(1e5, 1e7)}`;
    const path = this.phrase(2, 5).replace(/\W+/g, '-');
    return `https://www.${this.name()}.example.${dice.pick(['org', 'com'])}/${this.year()}/${path}`.toLowerCase();
  }

  /** Writes an entry of a bibliography, in one of two common styles. */
  reference(style: boolean): string {
    const dice = this.#dice;
    const initial = (): string => `${this.name()[0]}.`;
    const authors = dice.several(1, 4, () =>
      style ? `${this.name()}, ${initial()}` : `${this.name()} ${this.name()}`,
    );
    const page = dice.whole(1, 400);
    const pages = `${page}–${page + dice.whole(3, 30)}`;
    const place = `${dice.pick(['Journal of', 'In Proceedings of the', 'Review of', 'International'])} ${this.title(1, 3)}`;
    const work = style
      ? `${authors.join(', ')} (${this.year()}). ${this.phrase(4, 11)}. ${place}, ${dice.whole(1, 60)}(${dice.whole(1, 6)}), ${pages}.`
      : `${authors.join(', and ')}. ${this.year()}. ${this.phrase(4, 11)}. ${place}, pages ${pages}.`;
    return dice.chance(0.25) ? `${work} ${this.link()}` : work;
  }

  #cited(sentence: string): string {
    const dice = this.#dice;
    if (this.#citing === 'none' || !dice.chance(0.3)) return sentence;
    const work = `${this.name()}${dice.pick([' et al.', ' et al.', '', ` and ${this.name()}`])}, ${this.year()}`;
    const pointer = `${dice.pick(['', 'see '])}${dice.pick(['Figure', 'Table'])} ${dice.whole(1, 9)}`;
    const mark = this.#citing === 'numbers' ? `[${dice.whole(1, 40)}]` : `(${dice.chance(0.75) ? work : pointer})`;
    return `${sentence.slice(0, -1)} ${mark}.`;
  }
}

function capitalise(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
