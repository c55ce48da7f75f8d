import type { Dice } from '../../../generator/dice';
import type { Genre } from '../../labels';
import type { HtmlTemplate } from '../../typeset/chromium';
import type { Kit } from '../kit';
import { htmlDocument, type DocumentOptions } from '../page';

/** Makes one page of a document, which count from 0. */
export type PageMaker = (kit: Kit, index: number) => string;

export function template(
  name: string,
  genre: Genre,
  makePage: PageMaker,
  options: (dice: Dice) => DocumentOptions = () => ({}),
): HtmlTemplate {
  return {
    name: `${genre}-${name}`,
    genre,
    html: (dice, corpus, pages) => htmlDocument(dice, corpus, genre, pages, options(dice), makePage),
  };
}

/** Options for a body size in a range of pixels. */
export const sized =
  (least: number, most: number, options: DocumentOptions = {}) =>
  (dice: Dice): DocumentOptions => ({
    ...options,
    design: () => ({ size: dice.between(least, most), leading: dice.between(1.12, 1.45) }),
  });
