import type { Dice } from '../../generator/dice';
import type { LabelKind } from '../labels';

export { escape } from '../../generator/part';

/** One labelled region. `style` must quote with apostrophes. */
export const region = (kind: LabelKind, html: string, style = ''): string =>
  `<div data-kind="${kind}" style="${style}">${html}</div>`;

export const box = (html: string, style = ''): string => `<div style="${style}">${html}</div>`;

export const span = (html: string, style: string): string => `<span style="${style}">${html}</span>`;

/** Gives `text`, which is CSS or HTML, in that share of cases. */
export const maybe = (dice: Dice, share: number, text: string): string => (dice.chance(share) ? text : '');
