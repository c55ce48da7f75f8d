// How well flags point at what is wrong.
import { sum } from '../../server/util/collections';
import { intersects, shareInside, type PageBox } from '../../server/core/geometry';
import type { Region } from '../../server/core/page';
import { percent } from '../report';

// A region with fewer of its words in the label than this is bad.
const SOUND = 0.9;

/** An element of dp-bench's regions.json. */
export interface LabelledElement {
  coordinates: { x: number; y: number }[];
  content: { text: string; html: string };
}

export interface Label {
  /** A word that is broken at the end of a line is here whole, and as its two halves. */
  words: Set<string>;
  elements: { box: PageBox; text: string }[];
}

export interface FlagCounts {
  regions: number;
  sound: number;
  badUnflagged: number;
  soundFlagged: number;
  words: number;
  lostWords: number;
  lost: string[];
}

/** Runs of letters and digits, in lower case, without tags, links' targets, footnotes' keys, ticks, entities and LaTeX's commands. */
export function wordsIn(markdown: string): string[] {
  const text = markdown
    .replace(/(?<!\\)\[\^p\d+-[a-z]+\]|(?<=^\s*- )\[x\]/gm, ' ')
    .replace(
      /<\/?(table|thead|tbody|t[rdh]|su[bp]|br|a|em|strong|code)\b[^>]*>|\]\((https?|mailto):[^)]*\)|&\w+;|\\[a-z]+/gi,
      ' ',
    )
    .replace(/[⁰¹²³⁴-⁹]+/g, ' $& ')
    .normalize('NFKC');
  return text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
}

const mendHyphens = (text: string): string => text.replace(/(?<=\p{L})-\s*\n\s*(?=\p{L})/gu, '');

export function labelOf(markdown: string, elements: readonly LabelledElement[]): Label {
  return {
    words: new Set([...wordsIn(markdown), ...wordsIn(mendHyphens(markdown))]),
    elements: elements.map(({ coordinates: [first, , third], content }) => ({
      box: [first.x, first.y, third.x, third.y],
      text: content.html || content.text,
    })),
  };
}

/** Judges each region that has words. A raised number may be labelled as part of the word before it. */
export function judgeRegions(
  regions: readonly Region[],
  label: Label,
): { region: Region; isBad: boolean; strays: string[] }[] {
  return regions.flatMap((region) => {
    const words = wordsIn(region.markdown);
    const strays = words.filter(
      (word, at) => ![word, word + words[at + 1], words[at - 1] + word].some((form) => label.words.has(form)),
    );
    return words.length > 0 ? { region, isBad: words.length - strays.length < SOUND * words.length, strays } : [];
  });
}

export function flagCounts(regions: readonly Region[], label: Label): FlagCounts {
  const judged = judgeRegions(regions, label);
  const count = (isBad: boolean, isFlagged: boolean): number =>
    judged.filter((one) => one.isBad === isBad && one.region.flags.length > 0 === isFlagged).length;
  const written = regions.flatMap(({ markdown }) => wordsIn(markdown));
  const found = new Set([...written, ...written.map((word, at) => word + written[at + 1])]);
  const flagged = regions.filter(({ flags }) => flags.length > 0).map(({ box }) => box);
  const isFlagged = (box: PageBox): boolean =>
    sum(
      flagged.filter((other) => intersects(other, box)),
      (other) => shareInside(other, box),
    ) > 0.5;
  const lost = label.elements
    .filter(({ box }) => !isFlagged(box))
    .flatMap(({ text }) => wordsIn(mendHyphens(text)).filter((word) => !found.has(word)));
  return {
    regions: judged.length,
    sound: count(false, true) + count(false, false),
    badUnflagged: count(true, false),
    soundFlagged: count(false, true),
    words: sum(label.elements, ({ text }) => wordsIn(mendHyphens(text)).length),
    lostWords: lost.length,
    lost,
  };
}

export function describeFlags(pages: readonly FlagCounts[]): string {
  const share = (part: Exclude<keyof FlagCounts, 'lost'>, whole: typeof part): string => {
    const [some, all] = [part, whole].map((name) => sum(pages, (page) => page[name]));
    return percent(some, all);
  };
  return `bad and unflagged ${share('badUnflagged', 'regions')}, sound and flagged ${share('soundFlagged', 'sound')}, words lost in silence ${share('lostWords', 'words')}`;
}
