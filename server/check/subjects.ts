// Lays the model's reading of a whole page over the survey's words, so that each word is in exactly one region.
import { textOf, type Block, type Cell } from '../document/block';
import { commonest, groupBy, minBy, partition, runsOf, shareOf, sum } from '../document/collections';
import { areaOf, boxAround, grow, holdsCentreOf, intersects, shareInside, union } from '../document/geometry';
import { isUnread, lineOf, lineText, wordsOf, type Line, type Word } from '../document/lines';
import { essence } from '../document/similarity';
import type { DraftBlock, Survey } from '../document/survey';
import { footnotesLast } from '../survey/layout/order';
import { isNumeric, isProse } from '../survey/layout/patterns';
import { fitOf } from './oneReader';
import { redraft } from './redraft';
import { isBeyondLineReader, isBeyondModel } from './scripts';
import { agreement, MIN_AGREEMENT, type Subject } from './settle';

// A share of the page's side by which the model's boxes miss.
const SLACK = 0.003;
// Letters. A shorter line could be part of any text.
const MIN_QUOTE = 10;

/** The survey's own layout. */
export function surveyedSubjects({ blocks }: Survey): Subject[] {
  return blocks.map((draft) => ({ draft, readings: [] }));
}

/** The model's layout where its reading holds, and the survey's for all other words. */
export function modelSubjects(survey: Survey, read: readonly Block[]): Subject[] {
  let standing = read.filter(
    (block) =>
      (block.kind !== 'figure' || isPicture(block, survey)) &&
      !isInMissedTable(block, read, survey) &&
      !isInMissedListing(block, survey),
  );
  let subjects: Subject[];
  for (;;) {
    const claims = claimLines(survey, standing);
    subjects = standing.map((block) => ({ draft: redraft(block, claims.get(block) ?? [], survey), readings: [block] }));
    const sound = subjects.filter((subject) => holds(subject, survey)).map(({ readings }) => readings[0]);
    if (sound.length === standing.length) break;
    standing = sound;
  }
  const words = wordsOf(survey.blocks.flatMap(({ lines }) => lines));
  // With no text to compare, the regions that seem sound can't be told from the many that are not.
  const isUnchecked = shareOf(words, isUnread) > 0.7 && subjects.length < 0.6 * read.length;
  if (isUnchecked) return surveyedSubjects(survey);
  const isLost = sum(subjects, ({ draft }) => wordsOf(draft.lines).length) < words.length / 2;
  // The few regions of a reading that went astray say little about the order.
  const isWhole = ({ draft }: Subject): boolean =>
    draft.kind !== 'figure' && survey.blocks.some(({ lines }) => lines[0]?.words[0] === draft.lines[0]?.words[0]);
  const place = ({ draft }: Subject): number => words.indexOf(draft.lines[0]?.words[0]);
  const all = withLeftovers(isLost ? subjects.filter(isWhole).sort((a, b) => place(a) - place(b)) : subjects, survey);
  const [headers, rest] = partition(
    all.map((subject) => ({ subject, ...subject.draft })),
    ({ kind }) => kind === 'header',
  );
  return [...headers, ...footnotesLast(rest)].map(({ subject }) => subject);
}

/** The model calls a screenshot a picture, and skips its text. */
function isPicture({ box }: Block, { blocks }: Survey): boolean {
  const written = blocks.filter((block) => block.kind !== 'figure' && holdsCentreOf(box, block.box));
  const isDrawn = blocks.some((block) => block.kind === 'figure' && intersects(block.box, box));
  return sum(written, (block) => areaOf(block.box)) < (isDrawn ? 0.3 : 0.15) * areaOf(box);
}

/** The model reads some tables of numbers column by column, as text. */
function isInMissedTable({ kind, box }: Block, read: readonly Block[], { blocks }: Survey): boolean {
  const table = blocks.find((block) => block.kind === 'table' && holdsCentreOf(block.box, box));
  if (
    !table ||
    kind === 'caption' ||
    read.some((other) => /table|figure|formula|code/.test(other.kind) && intersects(other.box, table.box))
  )
    return false;
  return !table.needsModel || shareOf(table.lines, (line) => isNumeric(lineText(line))) > 0.3;
}

/** The model reads some code as prose, or in pieces, which loses its lines and its indentation. */
function isInMissedListing({ kind, box }: Block, { blocks }: Survey): boolean {
  const listing = blocks.find(
    (block) => block.kind === 'code' && block.lines.length > 2 && holdsCentreOf(block.box, box),
  );
  return (
    listing !== undefined &&
    kind !== 'table' &&
    (kind !== 'code' || !listing.lines.every((line) => holdsCentreOf(grow(box, line.size / 2), line.box)))
  );
}

function isWordy({ words }: Line): boolean {
  return words.filter(({ text }) => /^\p{Ll}{3,}\P{L}?$/u.test(text)).length >= 4;
}

function claimLines({ blocks, scene }: Survey, read: readonly Block[]): Map<Block | undefined, Line[]> {
  const slack = SLACK * Math.sqrt(scene.width * scene.height);
  const texts = new Map(read.map((block) => [block, essence(textOf(block))]));
  const ownerOf = (word: Word, mayBeLabel: boolean): Block | undefined =>
    minBy(
      read.filter(({ kind, box }) => holdsCentreOf(grow(box, slack), word.box) && (kind !== 'figure' || mayBeLabel)),
      ({ kind, box }) =>
        (kind === 'figure' ? 2 : 0) +
        (holdsCentreOf(box, word.box) ? 0 : 1) +
        areaOf(box) / (scene.width * scene.height),
    );

  const parts = blocks.flatMap(({ kind, lines }) => {
    const mayBeLabel =
      kind === 'figure' || (kind !== 'table' && kind !== 'caption' && lines.filter(isProse).length < 2);
    return lines.flatMap((line) => {
      let owners = line.words.map((word) => ownerOf(word, mayBeLabel));
      const main = commonest(owners.filter(Boolean));
      // A box may be a line short of the text that the model wrote in it.
      const quote = essence(lineText(line));
      const quoting =
        quote.length >= MIN_QUOTE && !(main && texts.get(main)!.includes(quote))
          ? read.filter(
              (block) => texts.get(block)!.includes(quote) && intersects(grow(block.box, 2 * line.size), line.box),
            )
          : [];
      if (quoting.length === 1 && (!main || main.kind !== 'table')) owners = owners.map(() => quoting[0]);
      // A formula's box may reach over the sentence after it.
      if (main?.kind === 'formula' && isWordy(line) && !texts.get(main)!.includes(quote.slice(0, MIN_QUOTE))) return [];
      const runs = runsOf([...owners.keys()], (run, at) => (owners[run[0]] ?? main) === (owners[at] ?? main));
      return runs.map((run) => ({
        owner: owners[run[0]] ?? main,
        line: lineOf(
          run.map((at) => line.words[at]),
          line.angle,
        ),
      }));
    });
  });
  return new Map([...groupBy(parts, ({ owner }) => owner)].map(([owner, own]) => [owner, own.map(({ line }) => line)]));
}

/** Whether the model read what is in its box. Text with no ink under it does not hold. */
function holds({ draft, readings: [reading] }: Subject, { scene, blocks }: Survey): boolean {
  const words = wordsOf(draft.lines);
  const text = textOf(reading);
  const loose = scene.graphics.filter((mark) => holdsCentreOf(reading.box, mark));
  if (reading.kind === 'figure')
    return (
      words.length > 0 ||
      [...scene.graphics, ...scene.pictures, ...scene.fills].some((box) => intersects(box, reading.box))
    );
  if (words.length === 0) {
    const isInFigure = blocks.some(({ kind, box }) => kind === 'figure' && shareInside(box, reading.box) > 0.5);
    const isTaken = wordsOf(scene.lines).some(({ box }) => holdsCentreOf(reading.box, box));
    return text !== '' && !isInFigure && !isTaken && loose.length > 0 && essence(text).length < 4 * loose.length + 4;
  }
  if (reading.kind === 'table')
    return (
      draft.kind === 'table' &&
      draft.rows.length > 0 &&
      (!isContents(reading.rows) ||
        words.some(isUnread) ||
        blocks.some(({ kind, box }) => kind === 'table' && intersects(box, draft.box)))
    );
  if (reading.kind === 'formula') return true;
  if (text === '') return false;
  // The model is a poor guide to a page that it can't read.
  if (isBeyondModel(textOf(draft)) && agreement(reading, draft) < 0.85) return false;
  const cutsSentence =
    draft.lines.length === 1 &&
    blocks.some(
      ({ lines }) =>
        lines.length > 1 && lines.some((line) => line.words.includes(words[0]) && line.words.length > words.length + 2),
    );
  if (cutsSentence) return false;
  if (shareOf(words, isUnread) > 0.3 || isBeyondLineReader(text)) {
    // With no text to compare, a box that fits its ink badly is the sign of a guess.
    const [inked, { size }] = [boxAround(words), words[0]];
    const isOnInk =
      shareInside(grow(reading.box, size, size / 4), inked) > 0.7 &&
      shareInside(grow(inked, 2 * size, size / 2), reading.box) > 0.6;
    return isOnInk && Math.abs(Math.log(fitOf(text, draft.lines))) < Math.log(2);
  }
  return agreement(reading, draft) >= MIN_AGREEMENT;
}

/** The model takes a table of contents for a table. */
function isContents(rows: readonly Cell[][]): boolean {
  const pages = rows.map((row) => Number(/^\d{1,4}$/.exec(row.at(-1)?.text ?? '')?.[0])).filter((page) => page > 0);
  const isRising = pages.every((page, at) => at === 0 || page >= pages[at - 1]);
  return rows.every((row) => row.length <= 3) && pages.length >= Math.max(4, 0.7 * rows.length) && isRising;
}

/** Puts each survey block that still has words after the region that holds the words before it. */
function withLeftovers(read: readonly Subject[], survey: Survey): Subject[] {
  const subjects = [...read];
  const owners = new Map(read.flatMap((subject) => wordsOf(subject.draft.lines).map((word) => [word, subject])));
  let previous: Subject | undefined;
  for (const block of survey.blocks) {
    const draft = leftOf(block);
    const last = wordsOf(block.lines)
      .map((word) => owners.get(word))
      .findLast(Boolean);
    const opensBlock = block.lines.length === 0 || !owners.has(block.lines[0].words[0]);
    if (draft) {
      const before = opensBlock ? previous : last;
      previous = { draft, readings: [] };
      subjects.splice(
        draft.kind === 'footer' ? subjects.length : before ? subjects.indexOf(before) + 1 : 0,
        0,
        previous,
      );
    }
    if (last && (opensBlock || !draft) && !/header|footer/.test(last.draft.kind)) previous = last;
  }
  return subjects;

  function leftOf(block: DraftBlock): DraftBlock | undefined {
    const lines = block.lines.flatMap(({ words, angle }) => {
      const free = words.filter((word) => !owners.has(word));
      return free.length > 0 ? lineOf(free, angle) : [];
    });
    const isCovered = read.some(
      ({ draft }) =>
        shareInside(draft.box, block.box) > 0.4 || (draft.kind === 'figure' && shareInside(block.box, draft.box) > 0.6),
    );
    if (block.lines.length === 0) return isCovered ? undefined : block;
    if (wordsOf(lines).length === wordsOf(block.lines).length) return block;
    if (lines.length === 0) return undefined;
    const box = block.kind === 'figure' && !isCovered ? union([block.box, boxAround(lines)]) : boxAround(lines);
    const isScrap = block.kind === 'table' ? lines.length < 6 : block.kind === 'figure' && isCovered;
    return redraft(isScrap ? { ...block, kind: 'text', text: '', box } : { ...block, box }, lines, survey);
  }
}
