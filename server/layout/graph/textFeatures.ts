// What a segment's characters and fonts say about its role. The network never sees the words themselves.
import { widthOf } from '../../core/geometry';
import { isFromOcr, isUnread, lineText, type Word } from '../../core/lines';
import { isBold, type Body } from '../../core/style';
import * as patterns from '../../text/patterns';
import { flattenScripts, hasLeader, isInlineMaths, stripMarks, UNSPACED } from '../../text/text';
import { hasBox } from '../../text/ticks';
import { shareOf, sum } from '../../util/collections';
import { counted, squashed, type Features } from './feature';
import type { GraphNode } from './nodes';

const CUES = {
  address: /https?:|www\.|\.(com|org|gov|edu|net)\b/i,
  email: /\w@\w/,
  rights: /©|\(c\) ?\d{4}|copyright|rights reserved|licen[sc]e|creative commons|confidential|版权/i,
  issue: /\b(doi|issn|isbn|arxiv|vol|volume|issue|pp|journal|proceedings|revista|edition|rev|version)\b|\b10\.\d{4}\//i,
  stamp: /\b(download(ed)?|printed|published|available|accessed|preprint|manuscript|draft|received|accepted)\b/i,
  page: /\b(page|pag|p[áa]gina|seite|strona|p\.) ?\d|\d+ ?(of|\/|de|von) ?\d+$|\d ?页/i,
  contact: /\b(tel|fax|phone|box|street|suite|inc|ltd|gmbh|llc)\b/i,
  date: /\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?,? \d|\d{1,4}[./-]\d\d?[./-]\d{2,4}|\d:\d\d/i,
  year: /\b(19|20)\d\d\b/,
  divider: / [|•·–—/] /,
  section:
    /^[\dIVX. ]*(abstract|introduction|background|(materials and )?methods?|results|discussion|conclusions?|references|bibliography|acknowledge?ments?|summary|(table of )?contents|overview|appendix|chapter|part|section|article)\b|^第.{1,4}[章节]|^[一二三四五六七八九十]+、/i,
  total: /^(sub)?total\b|合计|总计/i,
  prompt: /^([$#>%] |>>>|\/\/|\/\*|--|<\/?\w)/,
  relation: /[=<>≤≥≈∈→]|\\(leq|geq|in|approx)\b/,
  currency: /[$€£¥%]/,
};
const SMALL_WORD = /^(the|of|and|to|in|is|are|was|were|that|for|with|as|be|by|it|we|de|la|der|die|und|en|que)$/;
// In a font of fixed pitch, the widths of characters differ by less than this share. It takes this many words to tell.
const FIXED_PITCH = { spread: 0.015, minWords: 2 };

const countOf = (text: string, pattern: RegExp): number => text.length - text.replace(pattern, '').length;

export function textFeatures({ line, size }: GraphNode, body: Body): Features {
  const words = line?.words ?? [];
  const marked = lineText({ words });
  const text = stripMarks(flattenScripts(marked));
  const share = (pattern: RegExp): number => countOf(text, pattern) / text.length;
  const [first, last] = [words.at(0), words.at(-1)];
  const width = sum(words, (word) => widthOf(word.box));
  const wordShare = (passes: (word: Word) => unknown): number =>
    sum(words, (word) => (passes(word) ? widthOf(word.box) : 0)) / width;
  return {
    characters: counted(text.length),
    words: counted(words.length),
    lowerCase: share(/\p{Ll}/gu),
    upperCase: share(/\p{Lu}/gu),
    digits: share(/\d/g),
    programSigns: Math.sqrt(share(/[{}();=<>[\]#_\\/"]/g)),
    commas: Math.sqrt(share(/[,，]/g)),
    capitalised: shareOf(words, (word) => /^\p{Lu}/u.test(word.text)),
    smallWords: shareOf(words, (word) => SMALL_WORD.test(word.text)),
    unspaced: UNSPACED.test(text),
    maths: wordShare((word) => isInlineMaths(word.text)),
    startsLower: /^\p{Ll}/u.test(text),
    startsUpper: /^\p{Lu}/u.test(text),
    startsDigit: /^\d/.test(text),
    startsBracket: /^[([（]/.test(text),
    startsRaised: /^(\$\^|[*∗†‡§¹²³⁴⁵⁶⁷⁸⁹])/.test(marked),
    startsBullet: patterns.BULLET.test(text) || /^[^\p{L}\p{N}]( |$)|^o( |$)/u.test(text),
    startsLabel: patterns.ITEM_LABEL.test(text),
    startsNumber: patterns.SECTION_NUMBER.test(text),
    startsDotted: /^\w{1,2}\.\d{1,2}(\.\d+)*\.?( |$)/.test(text),
    caption: patterns.CAPTION.test(text),
    tableCaption: patterns.TABLE_CAPTION.test(text),
    captionPunctuated: /^\S+ ?[\dIVX][\d.]*[a-z]?( ?[.:|–—-]| \p{Lu}|$)/u.test(text),
    sourceNote: patterns.SOURCE_NOTE.test(text),
    endsStop: /[.!?。！？]["”’)]?\d{0,2}$/.test(text),
    endsColon: /[:：]$/.test(text),
    endsComma: /[,;，；、]$/.test(text),
    endsHyphen: /\p{L}[-\u2010\u00AD]$/u.test(text),
    endsDigit: /\d$/.test(text),
    endsBracket: /[)\]}{]$/.test(text),
    endsSmallWord: SMALL_WORD.test(last?.text ?? ''),
    numeric: patterns.isNumeric(text),
    integer: /^\d{1,4}$/.test(text),
    pageNumber: patterns.PAGE_NUMBER.test(text),
    equationNumber: patterns.EQUATION_NUMBER.test(text),
    leader: hasLeader(text),
    checkbox: hasBox(text),
    address: CUES.address.test(text),
    email: CUES.email.test(text),
    rights: CUES.rights.test(text),
    issue: CUES.issue.test(text),
    stamp: CUES.stamp.test(text),
    page: CUES.page.test(text),
    contact: CUES.contact.test(text),
    date: CUES.date.test(text),
    year: CUES.year.test(text),
    divider: CUES.divider.test(text),
    section: CUES.section.test(text),
    total: CUES.total.test(text),
    prompt: CUES.prompt.test(text),
    relation: CUES.relation.test(text),
    currency: CUES.currency.test(text),
    bold: line && isBold([line], body) ? 1 : wordShare((word) => word.bold),
    startsBold: first?.bold ?? false,
    endsBold: last?.bold ?? false,
    italic: wordShare((word) => word.italic),
    monospace: hasFixedPitch(words) ? 1 : wordShare((word) => word.monospace),
    bodyFace: wordShare((word) => word.face !== undefined && word.face === body.face),
    linked: wordShare((word) => word.link),
    byOcr: wordShare(isFromOcr),
    unread: wordShare(isUnread),
    turned: line?.angle !== undefined,
    firstWord: squashed(first ? widthOf(first.box) / size : 0),
    pitch: line ? widthOf(line.box) / size / text.length : 0,
  };
}

/** Many files give their fonts no telling names. */
function hasFixedPitch(words: readonly Word[]): boolean {
  const pitches = words
    .filter(({ text, source }) => source === 'text-layer' && /^[!-~]*[a-z]{2}[!-~]*$/.test(text))
    .map(({ box, text }) => widthOf(box) / text.length);
  return (
    pitches.length > FIXED_PITCH.minWords && Math.max(...pitches) < (1 + FIXED_PITCH.spread) * Math.min(...pitches)
  );
}
