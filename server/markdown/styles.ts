// Emphasis, code, strikes and links around text that is escaped.
import type { Look, Styled } from '../core/block';
import { runsOf } from '../util/collections';

/** Stands at each end of a styled stretch while the text is escaped. No text has it: it is one of Unicode's noncharacters. */
export const EDGE = '\uFDD4';

const SAFE_SCHEME = /^(https?|mailto):$/;
const MAX_ADDRESS = 2000;
const STARS = { bold: '**', italic: '*', boldItalic: '***' };
const TAGS: Record<Look, string[]> = { bold: ['strong'], italic: ['em'], boldItalic: ['em', 'strong'], code: ['code'] };
// Each of these would need care of its own between backticks, in a table or beside maths.
const AWKWARD_CODE = /[`|$\\\uFDD0-\uFDEF]/;

type Escape = (text: string) => string;

interface Stretch extends Pick<Styled, 'look' | 'link' | 'struck'> {
  printed: string;
  escaped: string;
}

/** The styles of `text.slice(start)`. */
export function stylesFrom(styles: readonly Styled[] = [], start: number): Styled[] {
  return styles
    .filter(({ end }) => end > start)
    .map((style) => ({ ...style, start: Math.max(0, style.start - start), end: style.end - start }));
}

/** A heading and a table's head are bold as they are, and a look that all of one has is no emphasis. */
export function stylesOfHead(text: string, styles: readonly Styled[] = []): Styled[] {
  const lettersIn = (part: string): number => part.match(/\p{L}/gu)?.length ?? 0;
  const light = styles.map((style): Styled => {
    const look = style.look === 'boldItalic' ? 'italic' : style.look;
    return { ...style, look: look === 'bold' ? undefined : look };
  });
  const styled = light.map(({ look, start, end }) => (look ? text.slice(start, end) : '')).join('');
  return lettersIn(styled) < 0.8 * lettersIn(text) ? light : light.map((style) => ({ ...style, look: undefined }));
}

/** A link holds strikes, and a strike holds looks. */
export function styledMarkdown(text: string, styles: readonly Styled[], escape: Escape): string {
  const runs = runsOf(stretchesOf(text, styles, escape), ([first], next) => first.link === next.link);
  return runs.reduce((markdown, run, at) => {
    const [{ link, look, struck, printed }] = run;
    if (link === undefined)
      return markdown + withStrikes(run, markdown.at(-1) ?? ' ', runs[at + 1]?.[0].escaped[0] ?? ' ');
    if (run.length === 1 && !look && !struck && isOwnAddress(printed, link)) return `${markdown}<${printed}>`;
    const label = run.map((stretch) => ({
      ...stretch,
      escaped: stretch.escaped.replace(/\\.|[[\]]/g, (mark) => (mark.length > 1 ? mark : `\\${mark}`)),
    }));
    return `${markdown}[${withStrikes(label, '[', ']')}](${link.replace(/&(?=#?\w+;)/g, '&amp;')})`;
  }, '');
}

/** `before` and `after` are the characters on either side of the stretches. */
function withStrikes(stretches: readonly Stretch[], before: string, after: string): string {
  const runs = runsOf(stretches, ([first], next) => first.struck === next.struck);
  return runs.reduce((markdown, run, at) => {
    const [last, next] = [markdown.at(-1) ?? before, runs.at(at + 1)?.[0]];
    if (!run[0].struck) return markdown + withLooks(run, last, next ? '~' : after);
    const inner = withLooks(run, '~', '~');
    return markdown + (mayDelimit(inner, last, next?.escaped[0] ?? after) ? `~~${inner}~~` : `<del>${inner}</del>`);
  }, '');
}

function withLooks(stretches: readonly Stretch[], before: string, after: string): string {
  return stretches.reduce((markdown, stretch, at) => {
    if (!stretch.look) return markdown + stretch.escaped;
    const next = stretches.at(at + 1);
    // Two sets of marks that touch would be read as one.
    const following = next?.look ? undefined : (next?.escaped[0] ?? after);
    return markdown + emphasised(stretch.look, stretch, markdown.at(-1) ?? before, following);
  }, '');
}

export function styledHtml(text: string, styles: readonly Styled[], escape: Escape): string {
  const htmlOf = (stretches: Stretch[]): string =>
    runsOf(stretches, ([first], next) => first.struck === next.struck)
      .map((run) => {
        const html = run.map(({ look, escaped }) => (look ? inTags(look, escaped) : escaped)).join('');
        return run[0].struck ? `<del>${html}</del>` : html;
      })
      .join('');
  return runsOf(stretchesOf(text, styles, escape), ([first], next) => first.link === next.link)
    .map((run) => (run[0].link ? `<a href="${run[0].link.replaceAll('&', '&amp;')}">${htmlOf(run)}</a>` : htmlOf(run)))
    .join('');
}

/** All of the text, in stretches of one style. It is escaped in one piece, since some marks are markup only in pairs. */
function stretchesOf(text: string, styles: readonly Styled[], escape: Escape): Stretch[] {
  const kept = styles.flatMap(({ start, end, look, link, struck }) => {
    const printed = text.slice(start, end);
    const style = {
      start: end - printed.trimStart().length,
      end: start + printed.trimEnd().length,
      look: look === 'code' && (link || AWKWARD_CODE.test(printed)) ? undefined : look,
      link: link === undefined ? undefined : safeAddress(link),
      struck: struck || undefined,
    };
    return style.start < style.end && (style.look ?? style.link ?? style.struck) ? style : [];
  });
  const cuts = [0, ...kept.flatMap(({ start, end }) => [start, end]), text.length];
  const parts = cuts.slice(1).map((end, at) => text.slice(cuts[at], end).replaceAll(EDGE, ''));
  return escape(parts.join(EDGE))
    .split(EDGE)
    .map((escaped, at): Stretch => {
      if (at % 2 === 1) return { ...kept[at >> 1], printed: parts[at], escaped };
      // A space takes the link and the strike that are on both its sides.
      const [before, after] = [kept[at / 2 - 1], kept[at / 2]];
      const isInside = escaped === ' ' && before?.link === after?.link;
      return {
        ...(isInside && { link: before?.link, struck: before?.struck && after?.struck }),
        printed: parts[at],
        escaped,
      };
    })
    .filter(({ escaped }) => escaped !== '');
}

/** The address with nothing in it that could end a link or be markup, or nothing if it is not of the web or of mail. */
function safeAddress(address: string): string | undefined {
  if (address.length > MAX_ADDRESS || !URL.canParse(address)) return undefined;
  const { protocol, username, href } = new URL(address);
  // A user's name before the host makes one site look like another.
  if (!SAFE_SCHEME.test(protocol) || username !== '') return undefined;
  return href.replace(/[^\w.~:/?#@!&+,;=%-]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);
}

/** Viewers decode what they show of such a link, so it must hold nothing that is encoded. */
function isOwnAddress(printed: string, link: string): boolean {
  if (/%|xn--|&#?\w+;/i.test(printed)) return false;
  return link === `mailto:${printed}`
    ? /^[\w.+-]+@[a-z\d]+([.-][a-z\d]+)*$/i.test(printed)
    : link === printed || link === `${printed}/`;
}

/** Stars work only where CommonMark's flanking rules let them, and tags stand in elsewhere. */
function emphasised(look: Look, { printed, escaped }: Stretch, before: string, after: string | undefined): string {
  if (after === undefined) return inTags(look, escaped);
  if (look === 'code') return `\`${printed.replace(/\s+/g, ' ')}\``;
  return mayDelimit(escaped, before, after) ? STARS[look] + escaped + STARS[look] : inTags(look, escaped);
}

/** Whether stars or tildes would open and close around `inner`, between these two characters. */
function mayDelimit(inner: string, before: string, after: string): boolean {
  const flanks = (own: string, outer: string): boolean =>
    /[\p{L}\p{N}\p{M}]/u.test(own) || /[\s\p{P}$+<=>^`|~]/u.test(outer);
  return flanks(inner[0], before) && flanks(inner[inner.length - 1], after);
}

function inTags(look: Look, inner: string): string {
  return TAGS[look].reduceRight((html, tag) => `<${tag}>${html}</${tag}>`, inner);
}
