// Makes a page as other producers and readers would give it: drawn in another order, with nameless fonts, or from OCR.
import { shuffled } from '../../../bench/pages/random';
import type { PagePrimitives } from '../../../server/core/analysis';
import { boxAround, grow, type Box } from '../../../server/core/geometry';
import { lineOf, wordsOf, type Line, type Word } from '../../../server/core/lines';
import { rowsOf } from '../../../server/core/rows';
import { wordBox } from '../../../server/extract/words';
import { stripMarks } from '../../../server/text/text';
import { groupBy, partition, runsOf } from '../../../server/util/collections';
import type { Dice } from '../../generator/dice';
import { reframed } from './reframe';
import { logoFor, refurnished, type Logo } from './refurnish';
import { withScreenshot } from './screenshot';
import type { PageTruth, Truth } from './truth';

/** Shares of the digital pages. */
const READERS = { textLayer: 0.76, ocr: 0.22, unread: 0.02 };
const ORDERS = { kept: 5, objectsApart: 2, stories: 1.5, regions: 0.7, rows: 0.8 };
const FONTS = { named: 8, noBold: 1, nameless: 1 };
const HAS_SCREENSHOT = 0.35;
const HAS_PICTURES = 0.5;
/** On those pages: the share of the regions of each kind that are pixels, and the share of the pages where OCR does not run. */
const IN_PIXELS: Partial<Record<Truth['kind'], number>> = {
  figure: 0.8,
  formula: 0.15,
  furniture: 0.08,
  title: 0.04,
  table: 0.06,
  heading: 0.005,
  text: 0.005,
  code: 0.03,
};
const UNREAD_PICTURES = 0.4;
// The width of strokes in font sizes, and the shares by which OCR's estimates of it and of the size are off.
const WEIGHT = { plain: 0.08, bold: 0.12, error: 0.12 };
const SIZE_ERROR = 0.08;
// The share of the scans that are dirty, and the largest speck and shadow as shares of the page's width.
const DIRT = { chance: 0.35, maxSpecks: 25, speck: 0.012, shadow: 0.03 };

/** Changes the page's words in place, so that their labels stay with them. */
export function augmented(printed: PagePrimitives, truth: PageTruth, dice: Dice): PagePrimitives {
  const page = reframed(refurnished(printed, truth, dice), truth, dice);
  if (wordsOf(page.lines).some(({ source }) => source === 'line-reader')) return page;
  const reader = dice.weighted(READERS);
  const logo = logoFor(page, truth, dice);
  if (reader !== 'textLayer') return withDirt(asScanned(withLogo(page, logo), reader === 'unread', dice), dice);
  const lettering = logo && asScanned({ ...page, lines: logo.lines }, dice.chance(UNREAD_PICTURES), dice).lines;
  return withLogo(asDigital(page, truth, dice), logo && lettering && { ...logo, lines: lettering });
}

function withLogo(page: PagePrimitives, logo: Logo | undefined): PagePrimitives {
  if (!logo) return page;
  const [pictures, graphics] = [page.pictures.concat(logo.pictures), page.graphics.concat(logo.graphics)];
  return { ...page, lines: [...page.lines, ...logo.lines], pictures, graphics };
}

/** Adds the specks of old paper, and the shadow along a scan's edge. */
function withDirt(page: PagePrimitives, dice: Dice): PagePrimitives {
  if (!dice.chance(DIRT.chance)) return page;
  const { width, height } = page;
  const specks = dice.several(0, DIRT.maxSpecks, (): Box => {
    const [x, y] = [dice.next() * width, dice.next() * height];
    return [x, y, x + dice.between(0.2, 1) * DIRT.speck * width, y + dice.between(0.2, 1) * DIRT.speck * width];
  });
  const depth = dice.between(0.2, 1) * DIRT.shadow * width;
  const shadows: Box[] = [
    [0, 0, depth, height],
    [width - depth, 0, width, height],
    [0, height - depth, width, height],
  ];
  return { ...page, graphics: [...page.graphics, ...specks, ...(dice.chance(0.4) ? [dice.pick(shadows)] : [])] };
}

function asDigital(page: PagePrimitives, truth: PageTruth, dice: Dice): PagePrimitives {
  const words = wordsOf(page.lines);
  const fonts = dice.weighted(FONTS);
  for (const word of fonts === 'named' ? [] : words) {
    word.bold = false;
    if (fonts === 'nameless') word.italic = word.monospace = false;
  }
  const drawn = { ...page, lines: redrawn(page.lines, truth, dice) };
  const read = (lines: Line[]): Line[] => asScanned({ ...page, lines }, dice.chance(UNREAD_PICTURES), dice).lines;
  return (dice.chance(HAS_SCREENSHOT) && withScreenshot(drawn, truth, dice, read)) || withPictures(drawn, truth, dice);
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
