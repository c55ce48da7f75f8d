// Writes emphasis, code, strikes and links around escaped text.
import type { Look, Styled } from '../core/block';
import { traced, TracedText } from '../text/tracedText';
import { runsOf } from '../util/collections';

/** This noncharacter stands at each end of a styled stretch while the text is escaped. */
const EDGE = '\uFDD4';

const SAFE_SCHEME = /^(https?|mailto):$/;
const MAX_ADDRESS_LENGTH = 2000;
/** A look that covers this share of a heading's letters is its font, and no emphasis. */
const WHOLE_HEAD = 0.8;
const STARS = { bold: '**', italic: '*', boldItalic: '***' };
const TAGS: Record<Look, string[]> = { bold: ['strong'], italic: ['em'], boldItalic: ['em', 'strong'], code: ['code'] };
// Each of these would need care of its own between backticks, in a table or beside maths.
const AWKWARD_CODE = /[`|$\\\uFDD0-\uFDEF]/;

type Escape = (text: TracedText) => TracedText;

interface Stretch extends Pick<Styled, 'look' | 'link' | 'struck'> {
  printed: TracedText;
  escaped: TracedText;
}

/** Gives the styles of `text.slice(start)`. */
export function stylesFrom(styles: readonly Styled[] = [], start: number): Styled[] {
  return styles
    .filter(({ end }) => end > start)
    .map((style) => ({ ...style, start: Math.max(0, style.start - start), end: style.end - start }));
}

/** Gives the styles of a heading or a header cell, which viewers make bold anyway. */
export function stylesOfHead(text: string, styles: readonly Styled[] = []): Styled[] {
  const lettersIn = (part: string): number => part.match(/\p{L}/gu)?.length ?? 0;
  const light = styles.map((style): Styled => {
    const look = style.look === 'boldItalic' ? 'italic' : style.look;
    return { ...style, look: look === 'bold' ? undefined : look };
  });
  const styled = light.map(({ look, start, end }) => (look ? text.slice(start, end) : '')).join('');
  const isEmphasis = lettersIn(styled) < WHOLE_HEAD * lettersIn(text);
  return isEmphasis ? light : light.map((style) => ({ ...style, look: undefined }));
}

/** Links are outermost, then come strikes, and then looks. */
export function styledMarkdown(text: TracedText, styles: readonly Styled[], escape: Escape): TracedText {
  const runs = runsOf(stretchesOf(text, styles, escape), ([first], next) => first.link === next.link);
  return writeEach(runs, ' ', (run, before, next) => {
    const [{ link, look, struck, printed }] = run;
    if (link === undefined) return withStrikes(run, before, next?.[0].escaped.text[0] ?? ' ');
    if (run.length === 1 && !look && !struck && isAutolink(printed.text, link)) return traced`<${printed}>`;
    const label = run.map((stretch) => ({
      ...stretch,
      escaped: stretch.escaped.replace(/\\.|[[\]]/g, (mark) => (mark.text.length > 1 ? mark : `\\${mark.text}`)),
    }));
    return traced`[${withStrikes(label, '[', ']')}](${link.replace(/&(?=#?\w+;)/g, '&amp;')})`;
  });
}

/** Joins what `write` makes of each item. It gets the last character that is written so far, and the next item. */
function writeEach<T>(
  items: readonly T[],
  before: string,
  write: (item: T, before: string, next: T | undefined) => TracedText,
): TracedText {
  const parts: TracedText[] = [];
  for (const [at, item] of items.entries()) parts.push(write(item, parts.at(-1)?.text.at(-1) ?? before, items[at + 1]));
  return TracedText.join(parts);
}

/** `outerBefore` and `outerAfter` are the characters on either side of all the stretches. */
function withStrikes(stretches: readonly Stretch[], outerBefore: string, outerAfter: string): TracedText {
  const runs = runsOf(stretches, ([first], next) => first.struck === next.struck);
  return writeEach(runs, outerBefore, (run, before, next) => {
    if (!run[0].struck) return withLooks(run, before, next ? '~' : outerAfter);
    const inner = withLooks(run, '~', '~');
    const after = next?.[0].escaped.text[0] ?? outerAfter;
    return mayDelimit(inner, before, after) ? traced`~~${inner}~~` : traced`<del>${inner}</del>`;
  });
}

/** Stars work only where CommonMark's flanking rules let them, and tags stand in elsewhere. */
function withLooks(stretches: readonly Stretch[], outerBefore: string, outerAfter: string): TracedText {
  return writeEach(stretches, outerBefore, ({ look, printed, escaped }, before, next) => {
    if (!look) return escaped;
    // Two sets of marks that touch would be read as one.
    if (next?.look) return inTags(look, escaped);
    if (look === 'code') return traced`\`${printed.replace(/\s+/g, ' ')}\``;
    const after = next?.escaped.text[0] ?? outerAfter;
    return mayDelimit(escaped, before, after) ? traced`${STARS[look]}${escaped}${STARS[look]}` : inTags(look, escaped);
  });
}

/** HTML gets links and strikes, and no looks, whose tags would bury a table's figures. */
export function styledHtml(text: TracedText, styles: readonly Styled[], escape: Escape): TracedText {
  const withoutLooks = styles.map((style) => ({ ...style, look: undefined }));
  const links = runsOf(stretchesOf(text, withoutLooks, escape), ([first], next) => first.link === next.link);
  return writeEach(links, '', (stretches) => {
    const strikes = runsOf(stretches, ([first], next) => first.struck === next.struck);
    const html = writeEach(strikes, '', (run) => {
      const inner = TracedText.join(run.map(({ escaped }) => escaped));
      return run[0].struck ? traced`<del>${inner}</del>` : inner;
    });
    const [{ link }] = stretches;
    return link ? traced`<a href="${link.replaceAll('&', '&amp;')}">${html}</a>` : html;
  });
}

/** Cuts all of the text into stretches of one style. It is escaped in one piece, since some marks are markup only in pairs. */
function stretchesOf(source: TracedText, styles: readonly Styled[], escape: Escape): Stretch[] {
  const kept: Styled[] = [];
  for (const style of styles) {
    // Styles from a stored result may overlap, which would repeat their text.
    const writable = writableStyle(source.text, { ...style, start: Math.max(style.start, kept.at(-1)?.end ?? 0) });
    if (writable) kept.push(writable);
  }
  const cuts = [0, ...kept.flatMap(({ start, end }) => [start, end]), source.text.length];
  const parts = cuts.slice(1).map((end, at) => source.slice(cuts[at], end).replace(/\uFDD4/g, ''));
  return escape(TracedText.join(parts, EDGE))
    .split(EDGE)
    .map((escaped, at): Stretch => {
      if (at % 2 === 1) return { ...kept[at >> 1], printed: parts[at], escaped };
      // A space takes the link and the strike that are on both its sides.
      const [before, after] = [kept[at / 2 - 1], kept[at / 2]];
      const isInside = escaped.text === ' ' && before?.link === after?.link;
      return {
        ...(isInside && { link: before?.link, struck: before?.struck && after?.struck }),
        printed: parts[at],
        escaped,
      };
    })
    .filter(({ escaped }) => escaped.text !== '');
}

/** Gives the style without the spaces at its ends and without what can't be written safely, if anything is left. */
function writableStyle(text: string, { start, end, look, link, struck }: Styled): Styled | undefined {
  const printed = text.slice(start, end);
  const style = {
    start: end - printed.trimStart().length,
    end: start + printed.trimEnd().length,
    look: look === 'code' && (link || AWKWARD_CODE.test(printed)) ? undefined : look,
    link: link === undefined ? undefined : safeAddress(link),
    struck: struck || undefined,
  };
  return printed.trim() !== '' && (style.look ?? style.link ?? style.struck) ? style : undefined;
}

/** Gives the address with nothing in it that could end a link or be markup, if it is one of the web or of mail. */
function safeAddress(address: string): string | undefined {
  if (address.length > MAX_ADDRESS_LENGTH || !URL.canParse(address)) return undefined;
  const { protocol, username, href } = new URL(address);
  // A user's name before the host makes one site look like another.
  if (!SAFE_SCHEME.test(protocol) || username !== '') return undefined;
  return href.replace(/[^\w.~:/?#@!&+,;=%-]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);
}

/** Viewers decode what they show of an autolink, so it must hold nothing that is encoded. */
function isAutolink(printed: string, link: string): boolean {
  if (/%|xn--|&#?\w+;/i.test(printed)) return false;
  return link === `mailto:${printed}`
    ? /^[\w.+-]+@[a-z\d]+([.-][a-z\d]+)*$/i.test(printed)
    : link === printed || link === `${printed}/`;
}

/** Whether stars or tildes would open and close around the text, between these two characters. */
function mayDelimit({ text }: TracedText, before: string, after: string): boolean {
  const flanks = (inner: string, outer: string): boolean =>
    /[\p{L}\p{N}\p{M}]/u.test(inner) || /[\s\p{P}$+<=>^`|~]/u.test(outer);
  return flanks(text[0], before) && flanks(text[text.length - 1], after);
}

function inTags(look: Look, inner: TracedText): TracedText {
  return TAGS[look].reduceRight((html, tag) => traced`<${tag}>${html}</${tag}>`, inner);
}
