// The order and the spelling of a line with Arabic or Hebrew in it.
import { leftToRight, type Boxed } from '../../core/geometry';
import { lineText, type Line } from '../../core/lines';
import { RIGHT_TO_LEFT } from '../../text/patterns';
import { runsOf, sum } from '../../util/collections';

const MIRRORED: Record<string, string> = { '(': ')', ')': '(', '[': ']', ']': '[' };
const ONLY_ARABIC = /[ةيكأإى]/g;
const ONLY_PERSIAN = /[پچژگیکےںہ]/g;
// A line with so many more letters of one alphabet than of the other decides for itself.
const MIN_LEAD = 4;

type Written = Boxed & { text: string };

const isBackwards = ({ text }: Written): boolean => RIGHT_TO_LEFT.test(text);
const isLatin = (word: Written): boolean => /\p{L}/u.test(word.text) && !isBackwards(word);

/** A line that is half Latin runs leftwards if the lines around it do. */
export function runsLeftwards(words: readonly Written[], isAmidScript: boolean): boolean {
  const lettersOf = (passes: (word: Written) => boolean): number =>
    sum(words.filter(passes), ({ text }) => text.length);
  return words.some(isBackwards) && (isAmidScript || lettersOf(isBackwards) > lettersOf(isLatin));
}

/** Orders words by their places. A phrase that runs against its line keeps its own direction, with the numbers inside it. */
export function inReadingOrder<T extends Written>(words: readonly T[], isLeftwards: boolean): T[] {
  const [isWith, isAgainst] = isLeftwards ? [isBackwards, isLatin] : [isLatin, isBackwards];
  const placed = isLeftwards ? words.toSorted(leftToRight).reverse() : words.toSorted(leftToRight);
  return runsOf(placed, ([first], next) => !isWith(first) && !isWith(next)).flatMap((run) => {
    const end = run.findLastIndex(isAgainst) + 1;
    // A number that stands to the right of a Latin name, as in Windows 11, follows it.
    const start =
      isLeftwards && end > 0
        ? run.findIndex(({ text }) => /[\p{L}\d]/u.test(text))
        : Math.max(0, run.findIndex(isAgainst));
    return [...run.slice(0, start), ...run.slice(start, end).reverse(), ...run.slice(end)];
  });
}

/** The punctuation at the two ends of a Latin phrase belongs to the leftward line around it. `texts` are its words from the left. */
export function withEndsSwapped(texts: readonly string[]): string[] {
  const [, left, phrase, right] = /^([.,:;!?()[\]]*)(.*?)([.,:;!?()[\]]*)$/s.exec(texts.join(' '))!;
  const turned = (marks: string): string =>
    [...marks]
      .reverse()
      .map((mark) => MIRRORED[mark] ?? mark)
      .join('');
  return (turned(right) + phrase + turned(left)).split(' ');
}

/** Arabic and Persian have a kaf and a yeh each, which look the same inside a word. The rest of the line says which is meant, or the page. */
export function inOneAlphabet(line: Line, page: string): Line {
  const leadOfPersian = (text: string): number =>
    (text.match(ONLY_PERSIAN)?.length ?? 0) - (text.match(ONLY_ARABIC)?.length ?? 0);
  const own = leadOfPersian(lineText(line));
  const isPersian = (Math.abs(own) >= MIN_LEAD ? own : leadOfPersian(page)) > 0;
  const respelt = (text: string): string =>
    isPersian
      ? text.replaceAll('ك', 'ک').replace(/[يى]/g, 'ی')
      : text
          .replaceAll('ک', 'ك')
          .replace(/ی(?=\p{L})/gu, 'ي')
          .replaceAll('ی', 'ى');
  return { ...line, words: line.words.map((word) => ({ ...word, text: respelt(word.text) })) };
}
