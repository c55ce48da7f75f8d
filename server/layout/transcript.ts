// A condensed transcript has two or four small pages on a sheet, each with its own line numbers. They are laid out one at a time.
import type { DraftBlock, PagePrimitives } from '../core/analysis';
import { boxAround, centreY, holdsCentreOf, leftToRight, overlapX, type Box } from '../core/geometry';
import { isLevel, lineOf, lineText, replaceWords, wordsOf, type Line, type Word } from '../core/lines';
import { rowsOf } from '../core/rows';
import { buildBlock } from './assembler/blocks';
import { SURE } from './detector';
import { groupBy, minBy, partition, runsOf } from '../util/collections';

// A sheet has at least this many marks of a question or an answer, and each of its pages this many line numbers.
const MIN_TURNS = 4;
const MIN_NUMBERS = 10;
// Words in the mean line.
const MIN_WORDS = 2;
// In font sizes: the most from one line to the next, and the least indent of a paragraph.
const MAX_PITCH = 3;
const MIN_INDENT = 1.2;
// In lines: how far a page reaches over its first line, which takes in its label, and under its last.
const REACH = { up: 1.7, down: 0.5 };

const TURN = /^[QA][.:]?$/;
const OPENS_TURN = /^([QA][.:] |Q |[A-Z][A-Z. ]{4,}: )/;

/** One small page. */
interface Panel {
  numbers: Word[];
  box: Box;
  /** Where its first line starts, on the y axis. */
  top: number;
}

/** `layOut` is given what lies around the small pages. Any other sheet gives nothing. */
export function layOutTranscript(
  primitives: PagePrimitives,
  layOut: (page: PagePrimitives) => DraftBlock[],
): DraftBlock[] | undefined {
  const words = wordsOf(primitives.lines.filter(isLevel));
  const turns = words.filter(({ text }) => TURN.test(text));
  if (turns.length < MIN_TURNS || !turns.some(({ text }) => text.startsWith('Q'))) return undefined;
  const panels = panelsOf(words, primitives.width);
  // A table of answers has such columns too, and no sentences beside them.
  const hasSpeech = ({ box, numbers }: Panel): boolean =>
    words.filter((word) => holdsCentreOf(box, word.box) && /\p{L}{2}/u.test(word.text)).length >
    MIN_WORDS * numbers.length;
  if (!panels.some((panel) => panel.box[2] < primitives.width && hasSpeech(panel))) return undefined;

  const panelOf = new Map(words.map((word) => [word, panels.find(({ box }) => holdsCentreOf(box, word.box))]));
  const pages = panels.map((panel) => {
    const own = words.filter((word) => panelOf.get(word) === panel && !panel.numbers.includes(word));
    const [label, body] = partition(
      rowsOf(own).map((row) => lineOf(row)),
      ({ box }) => centreY(box) < panel.top,
    );
    const number = Number(/(\d+)$/.exec(label.map(lineText).join(' '))?.[1]);
    return { ...panel, number, paragraphs: [...label.map((line) => [line]), ...paragraphsOf(body)] };
  });
  const openings = pages.flatMap(({ paragraphs }) => paragraphs.map(([line]) => lineText(line)));
  if (![/^Q[.:]? /, /^A[.:]? /].every((turn) => openings.some((text) => turn.test(text)))) return undefined;
  // Some sheets run across, and not down.
  if (pages.every(({ number }) => number > 0)) pages.sort((a, b) => a.number - b.number);

  const blockOf = (kind: 'header' | 'text', lines: Line[]): DraftBlock =>
    buildBlock({ kind, lines, box: boxAround(lines), score: SURE }, primitives);
  const lines = replaceWords(primitives.lines, (word) => (panelOf.get(word) ? [] : word));
  const rest = lines.length > 0 ? layOut({ ...primitives, lines, rules: { across: [], down: [] } }) : [];
  const [over, under] = partition(rest, ({ box }) => box[3] < boxAround(panels)[1]);
  return [
    ...pages.map(({ numbers }) =>
      blockOf(
        'header',
        numbers.map((word) => lineOf([word])),
      ),
    ),
    ...over,
    ...pages.flatMap(({ paragraphs }) => paragraphs.map((paragraph) => blockOf('text', paragraph))),
    ...under,
  ];
}

/** The panels come column by column. Each reaches to the line numbers of the one beside it. */
function panelsOf(words: readonly Word[], width: number): Panel[] {
  const byValue = groupBy(
    words.filter(({ text }) => /^\d\d?$/.test(text)),
    ({ text }) => Number(text),
  );
  /** OCR may miss one number. */
  const nextAfter = (last: Word): Word | undefined => {
    const under = [1, 2].flatMap((step) =>
      (byValue.get(Number(last.text) + step) ?? []).filter(({ box }) => {
        const drop = box[1] - last.box[1];
        return overlapX(box, last.box) > 0 && drop > last.size / 2 && drop < step * MAX_PITCH * last.size;
      }),
    );
    return minBy(under, ({ box }) => box[1]);
  };
  const taken = new Set<Word>();
  const columns = [...(byValue.get(1) ?? []), ...(byValue.get(2) ?? [])].flatMap((first) => {
    if (taken.has(first)) return [];
    const numbers = [first];
    for (let next = nextAfter(first); next; next = nextAfter(next)) numbers.push(next);
    for (const word of numbers) taken.add(word);
    return numbers.length >= MIN_NUMBERS ? { numbers, box: boxAround(numbers) } : [];
  });
  const stacks = runsOf(columns.sort(leftToRight), ([first], next) => overlapX(first.box, next.box) > 0);
  return stacks.flatMap((stack, at) =>
    stack
      .sort((a, b) => a.box[1] - b.box[1])
      .map(({ numbers, box }): Panel => {
        const [first, last] = [numbers[0], numbers.at(-1)!];
        const pitch = (centreY(last.box) - centreY(first.box)) / (Number(last.text) - Number(first.text));
        const firstLine = centreY(first.box) - (Number(first.text) - 1) * pitch;
        const right = stacks.at(at + 1)?.[0].box[0] ?? width;
        const bottom = centreY(last.box) + REACH.down * pitch;
        return { numbers, box: [box[0], firstLine - REACH.up * pitch, right, bottom], top: firstLine - pitch / 2 };
      }),
  );
}

/** A paragraph starts with a speaker, or with an indent that is not the hanging one of a speaker's turn. */
function paragraphsOf(lines: readonly Line[]): Line[][] {
  return runsOf(lines, (run, next) => {
    const last = run.at(-1)!;
    const isHanging = run.length === 1 && OPENS_TURN.test(lineText(last));
    const isIndented = next.box[0] - last.box[0] > MIN_INDENT * next.size;
    return !OPENS_TURN.test(lineText(next)) && (isHanging || !isIndented);
  });
}
