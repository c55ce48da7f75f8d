// Makes a page as other producers and readers would give it: drawn in another order, with nameless fonts, or from OCR.
import { shuffled } from '../../../bench/pages/random';
import type { PagePrimitives } from '../../../server/core/analysis';
import { boxAround, grow } from '../../../server/core/geometry';
import { lineOf, wordsOf, type Line, type Word } from '../../../server/core/lines';
import { rowsOf } from '../../../server/core/rows';
import { wordBox } from '../../../server/extract/words';
import { stripMarks } from '../../../server/text/text';
import { groupBy, partition, runsOf } from '../../../server/util/collections';
import type { Dice } from '../../generator/dice';
import { reframed } from './reframe';
import type { PageTruth, Truth } from './truth';

/** Shares of the digital pages. */
const READERS = { textLayer: 0.8, ocr: 0.17, unread: 0.03 };
const ORDERS = { kept: 5, objectsApart: 2, stories: 1.5, regions: 0.7, rows: 0.8 };
const FONTS = { named: 8, noBold: 1, nameless: 1 };
const HAS_PICTURES = 0.5;
/** On those pages: the share of the regions of each kind that are pixels, and the share of the pages where OCR does not run. */
const IN_PIXELS: Partial<Record<Truth['kind'], number>> = {
  figure: 0.8,
  formula: 0.15,
  furniture: 0.08,
  title: 0.1,
  table: 0.06,
  heading: 0.02,
  code: 0.03,
};
const UNREAD_PICTURES = 0.4;
// The width of strokes in font sizes, and the shares by which OCR's estimates of it and of the size are off.
const WEIGHT = { plain: 0.08, bold: 0.12, error: 0.12 };
const SIZE_ERROR = 0.08;

/** Changes the page's words in place, so that their labels stay with them. */
export function augmented(printed: PagePrimitives, truth: PageTruth, dice: Dice): PagePrimitives {
  const page = reframed(printed, truth, dice);
  const words = wordsOf(page.lines);
  if (words.some(({ source }) => source === 'line-reader')) return page;
  const reader = dice.weighted(READERS);
  if (reader !== 'textLayer') return asScanned(page, reader === 'unread', dice);
  const fonts = dice.weighted(FONTS);
  for (const word of fonts === 'named' ? [] : words) {
    word.bold = false;
    if (fonts === 'nameless') word.italic = word.monospace = false;
  }
  return withPictures({ ...page, lines: redrawn(page.lines, truth, dice) }, truth, dice);
}

/** Turns some regions into pictures or curves, whose words OCR reads after the text layer's, or nothing does. */
function withPictures(page: PagePrimitives, { words, figures = [] }: PageTruth, dice: Dice): PagePrimitives {
  const chances = dice.chance(HAS_PICTURES) ? IN_PIXELS : {};
  const pieces = [...groupBy(page.lines, (line) => words.get(line.words[0])?.piece)].filter(([piece, [first]]) =>
    dice.chance((piece && chances[words.get(first.words[0])!.kind]) ?? 0),
  );
  const drawn = new Set(pieces.flatMap(([, lines]) => lines));
  const read = asScanned({ ...page, lines: [...drawn] }, dice.chance(UNREAD_PICTURES), dice).lines;
  const pictures = pieces.flatMap(([piece, lines]) => {
    const figure = figures.find((one) => one.piece === piece);
    return dice.chance(figure ? 0.8 : 0.5) ? [figure?.box ?? grow(boxAround(lines), lines[0].size / 2)] : [];
  });
  const lines = [...page.lines.filter((line) => !drawn.has(line)), ...read];
  return { ...page, lines, pictures: [...page.pictures, ...pictures] };
}

function redrawn(lines: Line[], { words }: PageTruth, dice: Dice): Line[] {
  const inAnyOrder = (groups: Line[][]): Line[] => shuffled(groups, dice.next).flat();
  const truthOf = (line: Line): ReturnType<typeof words.get> => words.get(line.words[0]);
  const [furniture, body] = partition(lines, (line) => truthOf(line)?.kind === 'furniture');
  const regions = runsOf(body, ([first], next) => truthOf(first)?.piece === truthOf(next)?.piece);
  const withFurniture = (rest: Line[]): Line[] => inAnyOrder([furniture, rest]);
  switch (dice.weighted(ORDERS)) {
    case 'kept':
      return dice.chance(0.5) ? lines : withFurniture(body);
    case 'objectsApart': {
      const apart = ['figure', 'caption', 'table', 'footnote', 'title', ...(dice.chance(0.2) ? ['heading'] : [])];
      return inAnyOrder([furniture, ...groupBy(body, (line) => apart.includes(truthOf(line)?.kind ?? '')).values()]);
    }
    case 'stories':
      return withFurniture(inAnyOrder(runsOf(regions, () => dice.chance(0.75)).map((story) => story.flat())));
    case 'regions':
      return withFurniture(inAnyOrder(regions));
    case 'rows':
      return rowsOf(lines).flat();
  }
}

function asScanned(page: PagePrimitives, isUnread: boolean, dice: Dice): PagePrimitives {
  const off = (error: number): number => 1 + error * (dice.next() + dice.next() - 1);
  const keepsPitch = !isUnread && dice.chance(0.7);
  const lines = page.lines.map((line) => {
    const size = line.size * off(SIZE_ERROR * (line.words.length > 2 ? 1 : 2));
    const baseline = line.baseline + line.size * (off(SIZE_ERROR) - 1);
    for (const word of line.words) {
      const [left, right] = [word.box[0], word.box[2]].map((x) => x + size * (off(SIZE_ERROR) - 1));
      Object.assign(word, {
        text: isUnread ? '' : stripMarks(word.text.replace(/\\[a-zA-Z]+/g, 'x').replace(/\$?[_^]?\{|\}\$?/g, '')),
        box: line.angle === undefined ? wordBox(left, Math.max(right, left + 1), baseline, size) : word.box,
        size,
        baseline,
        source: isUnread ? 'ink' : 'line-reader',
        weight: (word.bold ? WEIGHT.bold : WEIGHT.plain) * off(WEIGHT.error),
        bold: false,
        italic: false,
        monospace: word.monospace && keepsPitch,
        face: undefined,
        link: undefined,
      } satisfies Partial<Word>);
    }
    return lineOf(line.words, line.angle);
  });
  return { ...page, lines: rowsOf(lines).flat(), pictures: [], graphics: [...page.graphics, ...page.pictures] };
}
