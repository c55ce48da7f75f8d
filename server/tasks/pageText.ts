// Every task works from a page's words, and checks the model against them.
import { textOf, type Block } from '../core/block';
import { memoizeWeakly, shareOf, sum } from '../util/collections';
import { displayedBox } from '../core/frame';
import { boxAround, grow, widthOf, type Box, type PageBox, type Boxed } from '../core/geometry';
import { lineOf, lineText, type Line } from '../core/lines';
import type { ModelProfile } from '../core/modelProfile';
import type { Flag } from '../core/page';
import type { PageAnalysis } from '../core/analysis';
import type { TaskFlag } from '../api/taskResult';
import { Evidence } from '../verify/evidence';
import { checkByInk, doubtBlurred, doubtEvidence } from '../verify/oneReader';
import type { ModelOnPage } from '../pipeline/readPage';
import { phraseOf, type CheckedWord } from './phrase';
import { PrintedText } from './terms';

/** The model's boxes are this many font sizes wider than the ink on each side. */
const LINE_MARGIN = 0.15;
/** The model reads lines only if a larger share of them is unread. A logo or a signature is not worth loading it for. */
const MAX_UNREAD_SHARE = 0.25;

export type CheckedLine = Omit<Line, 'words'> & { words: CheckedWord[] };

export interface PageText {
  number: number;
  analysis: PageAnalysis;
  /** The lines are in reading order. */
  lines: CheckedLine[];
}

const isUnreadLine = ({ words }: Pick<Line, 'words'>): boolean => words.every(({ text }) => text === '');

/** If a `model` is given, it reads the lines that neither the text layer nor OCR could. */
export async function pageTextOf(number: number, analysis: PageAnalysis, model?: ModelOnPage): Promise<PageText> {
  const lines = analysis.blocks.flatMap((block) => block.lines);
  const unread = lines.filter((line) => line.angle === undefined && isUnreadLine(line));
  const readings = model && unread.length > MAX_UNREAD_SHARE * lines.length ? await readLines(unread, model) : [];
  const check = (line: Line): CheckedLine => {
    const reading: Block | undefined = readings[unread.indexOf(line)];
    return model && reading && textOf(reading).trim() !== ''
      ? withReading(line, reading, model.profile)
      : withDoubts(line);
  };
  return { number, analysis, lines: lines.map(check) };
}

export function displayedBoxOf({ analysis }: PageText, parts: readonly Boxed[]): PageBox {
  return displayedBox(analysis, boxAround(parts));
}

export const printedOn = memoizeWeakly(
  ({ lines }: PageText) => new PrintedText(phraseOf(lines.flatMap(({ words }) => words))),
);

/** Makes the flag for a text of the model's that was not found on these pages. */
export function notPrinted(subject: string, pages: readonly PageText[]): TaskFlag {
  const isUnreadPage = ({ lines }: PageText): boolean => shareOf(lines, isUnreadLine) > MAX_UNREAD_SHARE;
  return pages.some(isUnreadPage)
    ? { code: 'uncertain', message: `${subject} could not be checked, since no other reader could read the page.` }
    : invented(subject);
}

export function invented(subject: string): TaskFlag {
  return { code: 'invented', message: `${subject} is not on the page, so the model may have made it up.` };
}

export function hasUnreadText({ lines }: PageText): boolean {
  return lines.some(({ words }) => words.some(({ text }) => text === ''));
}

export function toTaskFlag({ code, message }: TaskFlag): TaskFlag {
  return { code, message };
}

async function readLines(lines: readonly Line[], model: ModelOnPage): Promise<Block[]> {
  const boxes = lines.map(({ box, size }) => grow(box, LINE_MARGIN * size, 0));
  await model.open(boxes);
  return (await model.readBoxes(boxes.map((box) => ({ kind: 'text', box })))).blocks;
}

function withDoubts(line: Line): CheckedLine {
  const evidence = new Evidence(lineText(line), line.words);
  return flagged(line, evidence, [...doubtEvidence(evidence, [line]), ...doubtBlurred(evidence.text, line.words)]);
}

/** If the reading and the ink differ in their numbers of words, the words share out the line's width by their lengths. */
function withReading(line: Line, reading: Block, profile: ModelProfile): CheckedLine {
  const checked = checkByInk([reading], [line], profile);
  const texts = textOf(checked).trim().split(/\s+/);
  const [left, top, , bottom] = line.box;
  const step = widthOf(line.box) / (sum(texts, ({ length }) => length + 1) - 1);
  let done = 0;
  const words = texts.map((text, at) => {
    const box: Box = [left + step * done, top, left + step * (done + text.length), bottom];
    done += text.length + 1;
    return texts.length === line.words.length ? { ...line.words[at], text } : { ...line.words[0], text, box };
  });
  return flagged(lineOf(words), new Evidence(textOf(checked), words), checked.flags);
}

/** Gives each flag to the words that it is about. */
function flagged(line: Line, evidence: Evidence, flags: readonly Flag[]): CheckedLine {
  const doubts = flags.map((flag) => ({ flag: toTaskFlag(flag), words: flag.span && evidence.wordsIn(flag.span) }));
  const words = line.words.map((word) => ({
    ...word,
    flags: doubts.filter((doubt) => doubt.words?.includes(word) ?? true).map(({ flag }) => flag),
  }));
  return { ...line, words };
}
