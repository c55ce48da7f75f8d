// Headings, paragraphs, lists, captions and footnotes, in the style of a kit's design.
import {
  captionLabels,
  captionText,
  footnoteText,
  headingNumbers,
  headingText,
  listMarkers,
  oneOf,
} from '../content/wording';
import { perKit, type Kit } from './kit';
import { box, escape, maybe, region, span } from './markup';

// Headless Chromium has no hyphenation dictionary, so a word may break before any consonant that a vowel follows.
const SYLLABLE_END = /(?<=[a-z]{3})(?=[b-df-hj-np-tv][aeiou][a-z]{2})/g;
// Chinese and Japanese have no spaces between sentences.
const SPACE_BEFORE_IDEOGRAPH = / (?=[\u3040-\u9fff])/g;

const habits = perKit(({ dice, design }) => ({
  number: headingNumbers(dice),
  numberGap: dice.pick([0.3, 0.3, 0.6, 1, dice.between(1, 2.5)]),
  hyphenates: dice.chance(design.justified ? 0.65 : 0.1),
  numberHangs: dice.chance(0.5),
  runInShare: dice.pick([0, 0, 0.05, 0.15, 0.5]),
  runInStyle: dice.pick([
    'font-weight:700',
    'font-weight:700',
    'font-style:italic',
    'font-weight:700;font-style:italic',
    `font:700 1em ${design.headFont};color:${design.accent}`,
  ]),
  emphasisShare: dice.pick([0, 0.1, 0.4]),
  itemGap: dice.pick([0, 0, dice.between(0.1, 0.5), design.gap]),
  listIndent: dice.pick([0, dice.between(0.5, 3)]),
  label: captionLabels(dice),
  labelStyle:
    dice.pick([
      '',
      'font-weight:700',
      'font-weight:700',
      `font-weight:700;color:${design.accent}`,
      'font-variant:small-caps',
    ]) + maybe(dice, 0.12, ';display:block'),
  captionStyle: `font-family:${dice.pick([design.bodyFont, design.headFont])};font-size:${dice.pick([1, dice.between(0.75, 0.95), 0.88])}em;line-height:1.25;margin:${dice.between(0.3, 1)}em 0;
    text-align:${dice.pick(['left', 'left', 'center', 'justify'])};${dice.pick(['', '', '', 'font-style:italic;', 'font-weight:700;'])}`,
}));

/** Levels count from 0 to 2. A heading whose `text` is given has no number. */
export function heading(kit: Kit, level = 0, text?: string, style = ''): string {
  const { number, numberGap, numberHangs } = habits(kit);
  const words = escape(text ?? headingText(kit.dice, kit.writer, kit.genre));
  const mark = text === undefined ? number(level) : '';
  const css = kit.design.headings[level] + style;
  if (!mark) return region('heading', words, css);
  const hangs = numberHangs && !css.includes('center');
  const marked = `${span(mark, `flex:none;margin-right:${numberGap - (hangs ? 0 : 0.3)}em`)} ${span(words, '')}`;
  return region('heading', marked, (hangs ? 'display:flex;' : '') + css);
}

export function title(
  { dice, writer, design }: Kit,
  text = dice.chance(0.5) ? writer.title(2, 12) : writer.phrase(4, 18),
  style = '',
): string {
  const face =
    maybe(dice, 0.65, 'font-weight:700;') +
    maybe(dice, 0.12, 'text-transform:uppercase;') +
    maybe(dice, 0.4, `color:${design.accent};`);
  return region(
    'title',
    escape(text),
    `font:${dice.between(1.3, 2.6)}em/${dice.between(1.05, 1.3)} ${design.headFont};${face}margin:.3em 0 ${dice.between(0.3, 0.9)}em;${style}`,
  );
}

/** The HTML of some sentences, now and then with emphasis, a link or a note's mark. */
export function sentences(kit: Kit, fewest: number, most: number): string {
  const { dice, writer, design } = kit;
  const text = escape(writer.paragraph(fewest, most)).replace(SPACE_BEFORE_IDEOGRAPH, '');
  const words = (habits(kit).hyphenates ? text.replace(SYLLABLE_END, '&shy;') : text).split(' ');
  if (dice.chance(habits(kit).emphasisShare)) {
    const at = dice.whole(0, words.length - 1);
    const run = words.splice(at, dice.whole(1, 7)).join(' ');
    const looks = [
      `<b>${run}</b>`,
      `<i>${run}</i>`,
      `<i>${run}</i>`,
      `${run}<sup>${dice.whole(1, 40)}</sup>`,
      span(run, `color:${design.accent};text-decoration:underline`),
    ];
    words.splice(at, 0, dice.pick(looks));
  }
  return words.join(' ');
}

/** Without `html`, it writes one, which may have a run-in heading. */
export function paragraph(kit: Kit, html?: string, style = ''): string {
  const { dice, writer } = kit;
  const { runInShare, runInStyle } = habits(kit);
  const runIn = (): string =>
    dice.chance(runInShare) ? `${span(escape(writer.phrase(1, 6)) + oneOf(dice, '.|.|:|.—|'), runInStyle)} ` : '';
  return `<p data-kind="text" style="${style}">${html ?? runIn() + sentences(kit, 1, dice.pick([2, 4, 7]))}</p>`;
}

/** One item whose lines hang `hang` ems from its marker. */
export const listItem = (marker: string, html: string, hang: number, style = ''): string =>
  region(
    'list',
    `${span(marker, `display:inline-block;text-indent:0;min-width:${hang}em;padding-right:.3em`)}${html}`,
    `padding-left:${hang}em;text-indent:${-hang}em;${style}`,
  );

export function list(kit: Kit, fewest = 2, most = 7, depth = 0): string {
  const { dice, writer, design } = kit;
  const { itemGap, listIndent } = habits(kit);
  const marker = listMarkers(dice);
  const hang = marker(1) === marker(2) ? dice.between(0.8, 2) : dice.between(1.6, 2.8);
  const length = dice.weighted({ phrase: 4, sentence: 4, led: 1.5, long: 1 });
  const isDrawn = marker(1) === '•' && dice.chance(0.4);
  const style = `margin-bottom:${itemGap}em;text-align:var(--align);${maybe(dice, isDrawn ? 0 : 0.1, `padding-left:0;text-indent:${dice.pick([0, 1.2])}em`)}`;
  const items = dice.several(fewest, most, (at) => {
    const lead = length === 'led' ? `<b>${escape(writer.phrase(1, 4))}:</b> ` : '';
    const html =
      length === 'phrase' ? escape(writer.phrase(1, 10)) : lead + sentences(kit, 1, length === 'long' ? 3 : 1);
    const item = isDrawn
      ? region(
          'list',
          html,
          `display:list-item;list-style:${['disc', 'circle', 'square'][depth]};margin-left:1.6em;${style}`,
        )
      : listItem(escape(marker(at + 1)), html, hang, style);
    return depth < 2 && dice.chance(0.1) ? item + list(kit, 1, 3, depth + 1) : item;
  });
  return box(
    items.join(''),
    depth
      ? `margin-left:${dice.between(1.4, 3)}em`
      : `margin:${itemGap}em 0 ${Math.max(design.gap, itemGap)}em ${listIndent}em`,
  );
}

export function caption(kit: Kit, kind: 'figure' | 'table', style = ''): string {
  const { label, labelStyle, captionStyle } = habits(kit);
  const isLabelled = kind === 'table' || !['magazine', 'newspaper'].includes(kit.genre);
  const words = escape(captionText(kit.dice, kit.writer));
  return region('caption', isLabelled ? `${span(label(kind), labelStyle)} ${words}` : words, captionStyle + style);
}

/** Put them last in the page's body. */
export function footnotes({ dice, writer }: Kit, fewest = 1, most = 4): string {
  const first = dice.whole(1, dice.pick([3, 30, 150]));
  const hang = dice.chance(0.25) ? dice.between(1.4, 3.2) : 0;
  const form = hang
    ? span(oneOf(dice, '#|#|#.'), `display:inline-block;text-indent:0;width:${hang}em`)
    : dice.pick(['<sup>#</sup>', '<sup>#</sup> ', '<sup>#</sup> ', '#. ', '#&emsp;', '* ']);
  const style = `${hang ? `padding-left:${hang}em;text-indent:${-hang}em;` : dice.pick(['', '', 'text-indent:1.2em;', 'padding-left:1.4em;text-indent:-1.4em;'])}margin-top:${dice.pick([0, 0, 0.35])}em;text-align:var(--align)`;
  const notes = dice.several(fewest, most, (at) =>
    region(
      'footnote',
      form.replace('*', '*†‡§'[at % 4]).replace('#', String(first + at)) + escape(footnoteText(dice, writer)),
      style,
    ),
  );
  const carried = region(
    'footnote',
    escape(`${writer.phrase(3, 12).toLowerCase()}. ${writer.sentence()}`),
    `text-align:var(--align);padding-left:${hang}em`,
  );
  const rule = maybe(
    dice,
    0.8,
    box('', `width:${dice.pick([12, 30, 30, 100])}%;border-top:1px solid #333;margin-bottom:.4em`),
  );
  return box(
    rule + maybe(dice, most > 4 ? 0.3 : 0.05, carried) + notes.join(''),
    `flex:none;font-size:${dice.between(0.72, 0.95)}em;line-height:${dice.between(1.15, 1.45)};margin-top:${dice.between(0.8, 2)}em;overflow-wrap:anywhere`,
  );
}
