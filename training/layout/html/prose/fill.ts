// Writes about as many blocks as a space holds.
import { identifier } from '../../content/listings';
import { oneOf } from '../../content/wording';
import type { Kit } from '../kit';
import { box, escape, maybe, region, span } from '../markup';
import { heading, list, paragraph, sentences } from '../text';
import { callout, code, figure, formula, pullQuote, table, wrappedFigure } from './displays';
import {
  clause,
  contentsEntry,
  definition,
  dictionaryEntry,
  exercise,
  fields,
  interview,
  indexEntry,
  meetingAbstract,
  reference,
  signOff,
  speech,
} from './entries';

export function dropCapped(kit: Kit): string {
  const { dice, design } = kit;
  const text = escape(kit.writer.paragraph(3, 6).trim());
  const lines = dice.whole(2, 4);
  const style = `float:left;font-size:${lines * design.leading * 1.05}em;line-height:.82;padding:.05em .06em 0 0;${maybe(dice, 0.5, `color:${design.accent};font-weight:700`)}`;
  return paragraph(kit, /^\p{L}/u.test(text) ? span(text[0], style) + text.slice(1) : text, 'text-indent:0');
}

/** The end of a paragraph that began on the page before. */
export function runOn(kit: Kit): string {
  const words = escape(kit.writer.paragraph(1, kit.dice.pick([1, 5]))).split(' ');
  return paragraph(kit, words.slice(kit.dice.whole(0, Math.min(14, words.length - 1))).join(' '), 'text-indent:0');
}

function withInlineCode(kit: Kit): string {
  const { dice, writer, design } = kit;
  const style = `font-family:${design.fonts.mono};font-size:.9em;${maybe(dice, 0.5, 'background:#eee;padding:.1em .3em')}`;
  const words = escape(writer.paragraph(1, 2)).split(' ');
  return paragraph(
    kit,
    words
      .map((word) => (dice.chance(0.12) ? span(identifier(dice, writer) + oneOf(dice, '||()|.json'), style) : word))
      .join(' '),
  );
}

const BLOCKS = {
  paragraph: (kit) => paragraph(kit),
  short: (kit) =>
    paragraph(
      kit,
      kit.dice.chance(0.5) ? sentences(kit, 1, 1) : escape(kit.writer.phrase(2, 12)) + oneOf(kit.dice, '.|.|:|?'),
    ),
  dialogue: (kit) =>
    paragraph(kit, `“${escape(kit.writer.phrase(1, 16))}${oneOf(kit.dice, `.”|?”|,” said ${kit.writer.name()}.`)}`),
  emphatic: (kit) =>
    paragraph(
      kit,
      sentences(kit, 1, 1),
      oneOf(kit.dice, 'font-weight:700|font-weight:700|font-style:italic|text-transform:uppercase'),
    ),
  inlineCode: withInlineCode,
  heading: (kit) => {
    const level = Number(kit.dice.weighted({ 0: 4, 1: 4, 2: 2 }));
    return heading(kit, level) + (level < 2 && kit.dice.chance(0.2) ? heading(kit, level + 1) : '');
  },
  signature: (kit) => {
    const name = identifier(kit.dice, kit.writer) + oneOf(kit.dice, `||()|(${identifier(kit.dice, kit.writer)})|.md`);
    return (
      heading(
        kit,
        kit.dice.whole(1, 2),
        name,
        `text-transform:none;${maybe(kit.dice, 0.5, `font-family:${kit.design.fonts.mono}`)}`,
      ) + withInlineCode(kit)
    );
  },
  sceneBreak: ({ dice }) => region('text', oneOf(dice, '* * *|•|—'), 'text-align:center;margin:1em 0'),
  list: (kit) => maybe(kit.dice, 0.5, paragraph(kit, `${escape(kit.writer.phrase(3, 18))}:`)) + list(kit),
  quotation: (kit) =>
    paragraph(
      kit,
      sentences(kit, 1, 3),
      `text-indent:0;margin:.7em ${kit.dice.pick([0, 2])}em .7em 2em;${oneOf(kit.dice, '|font-size:.9em|font-style:italic|border-left:3px solid #ccc;padding-left:1em')}`,
    ),
  verse: ({ dice, writer }) =>
    region(
      'text',
      dice.several(2, 8, () => escape(writer.phrase(4, 7)) + oneOf(dice, ',||;')).join('<br>'),
      'margin:1em 0 1em 2.5em',
    ),
  rule: () => box('', 'border-top:1px solid #aaa;margin:1em 0'),
  fields: (kit) => fields(kit),
  figure: (kit, width) => figure(kit, width),
  wrappedFigure: (kit, width) => (width > 280 ? wrappedFigure : figure)(kit, width),
  table,
  code,
  formula,
  callout,
  pullQuote,
  reference,
  contentsEntry,
  indexEntry,
  dictionaryEntry,
  definition,
  speech,
  clause,
  exercise,
  interview,
  meetingAbstract,
  signOff,
} satisfies Record<string, (kit: Kit, width: number) => string>;

/** How often each sort of block is chosen. */
export type Mix = Partial<Record<keyof typeof BLOCKS, number>>;

/** In ems. It is on the narrow side, so that a space is overfilled more often than underfilled. */
const LETTER_WIDTH = 0.4;

/** A low guess at the height of `html` in a column of that width. */
function heightOf(html: string, width: number, { design: { size, leading } }: Kit): number {
  const drawings = [...html.matchAll(/viewBox="0 0 \S+ ([\d.]+)/g)].map(([, height]) => Number(height));
  const text = html.replace(/<(svg|style|table)[^]*?<\/\1>|<[^>]*>|(\. ?){9,}/g, '');
  const breaks = html.match(/data-kind|<tr|<br/g)?.length ?? 0;
  const wideLetters = text.match(/[\u3000-\ud7ff]/g)?.length ?? 0;
  const wrapped = ((text.length + wideLetters) * LETTER_WIDTH * size) / width + breaks / 3;
  return (
    Math.max(0, ...drawings) + Math.max(wrapped, breaks, 0.7 * text.split('\n').length) * size * Math.min(leading, 1.9)
  );
}

/** Blocks for a column of that width and, all its parts together, of that height. */
export function fill(kit: Kit, mix: Mix, width: number, height: number): string {
  const blocks: string[] = [];
  let last: keyof Mix | undefined;
  for (let left = height; left > 0 || last === 'heading';) {
    const sort: keyof Mix = kit.dice.weighted(last === 'heading' ? { ...mix, heading: 0, rule: 0 } : mix);
    const block = BLOCKS[sort](kit, width);
    blocks.push(block);
    left -= heightOf(block, width, kit);
    last = sort;
  }
  return blocks.join('');
}
