import type { Content } from '../../server/core/block';
import type { Dice } from './dice';
import type { Corpus, Writer } from './writer';

/** Something that stands whole in one column. Its elements with `data-label` have these labels, in order. */
export interface Part {
  html: string;
  labels: Content[];
}

/** What the parts of one page are made with. */
export interface Workshop {
  dice: Dice;
  writer: Writer;
  corpus: Corpus;
  /** A CSS colour. */
  accent: string;
}

export function escape(text: string): string {
  return text.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);
}

export function labelled(label: Content, className: string, inner: string, style = ''): Part {
  return { html: `<div data-label class="${className}" style="${style}">${inner}</div>`, labels: [label] };
}

export function group(parts: readonly Part[], className = 'group', style = ''): Part {
  const html = `<div class="${className}" style="${style}">${parts.map((part) => part.html).join('')}</div>`;
  return { html, labels: parts.flatMap(({ labels }) => labels) };
}
