import { textOf, type Block } from '../../core/block';
import {
  boxAround,
  centreY,
  holdsCentreOf,
  scaleBox,
  WHOLE_PAGE,
  widthOf,
  type Box,
  type PageBox,
} from '../../core/geometry';
import type { LayoutHints } from '../../core/layoutHints';
import type { RegionKind } from '../../core/page';
import { lettersAndDigits, longestCommonSubsequence } from '../../text/similarity';
import { commonest, groupBy, sum } from '../../util/collections';
import { parseMarkdown, parseRegion, type Parsed } from '../markup/markdown';
import type { PageInput } from '../pageModel';
import { NO_PLACE } from '../reading/flags';
import type { Item } from './output';

type Line = LayoutHints['lines'][number];

/** No closed list of labels is known, and any other is text. */
const KINDS: [labels: RegExp, kind: RegionKind][] = [
  [/^(doc_)?title$/, 'title'],
  [/^(table|figure|chart)_title$|caption$/, 'caption'],
  [/_title$/, 'heading'],
  [/^table$/, 'table'],
  [/^(figure|chart|image|seal)$/, 'figure'],
  [/^(equation|formula)$/, 'formula'],
  [/^(code|algorithm)$/, 'code'],
  [/^list/, 'list'],
  [/note$/, 'footnote'],
  [/^header$/, 'header'],
  [/^footer$/, 'footer'],
];
/** Regions of these kinds may hold several blocks: a list's items, or a table and its caption. */
const MIXED: readonly RegionKind[] = ['text', 'list', 'table'];

export function kindOf({ label, box }: Item): RegionKind {
  if (label === 'page_number') return box && centreY(box) < 0.5 ? 'header' : 'footer';
  return KINDS.find(([labels]) => labels.test(label))?.[1] ?? 'text';
}

/**
 * Boxes are in the raster's pixels. Text for which the model gave no box gets that of its lines in the layout hints.
 */
export function toBlocks(items: readonly Item[], { raster, hints }: PageInput): Block[] {
  const inPixels = (box: PageBox): Box => scaleBox(box, raster.width, raster.height);
  const regions = items.map((item) => ({ box: item.box && inPixels(item.box), parts: partsOf(item) }));
  const lines = hints.lines.filter((line) => line.length > 0);
  const isIn = (box: Box | undefined, line: Line): boolean => box !== undefined && holdsCentreOf(box, boxAround(line));
  const loose = boxesOf(
    regions.flatMap(({ box, parts }) => (box ? [] : parts)),
    lines.filter((line) => !regions.some(({ box }) => isIn(box, line))),
  );
  return regions.flatMap(({ box, parts }) => {
    const inside = box && parts.length > 1 ? lines.filter((line) => isIn(box, line)) : [];
    const boxes = box ? boxesOf(parts, inside) : loose;
    return parts.map((part): Block => {
      const found = boxes.get(part) ?? box;
      const flags = found ? part.flags : [...part.flags, NO_PLACE];
      return { ...part, box: found ?? inPixels(WHOLE_PAGE), flags, reader: 'model' };
    });
  });
}

function partsOf(item: Item): Parsed[] {
  const kind = kindOf(item);
  const parts = MIXED.includes(kind) ? parseMarkdown(item.text) : [];
  if (parts.length === 0) return [parseRegion(kind, item.text)];
  return parts.map((part) => (kind === 'list' && part.kind === 'text' ? { ...part, kind, depth: 0 } : part));
}

/** Gives each line to the part that has its text, or, where the lines are unread, by their lengths. */
function boxesOf(parts: readonly Parsed[], lines: readonly Line[]): Map<Parsed | undefined, Box> {
  const letters = parts.flatMap((part) => [...lettersAndDigits(textOf(part))].map((letter) => ({ letter, part })));
  if (letters.length === 0) return new Map();
  const printed = lines.flatMap((line) =>
    [...lettersAndDigits(line.map(({ text }) => text).join(''))].map((letter) => ({ letter, line })),
  );
  let ownerOf: (line: Line, at: number) => Parsed | undefined;
  if (printed.length > letters.length / 2) {
    const pairs = longestCommonSubsequence(
      letters.map(({ letter }) => letter),
      printed.map(({ letter }) => letter),
    );
    const matches = groupBy(pairs, ([, at]) => printed[at].line);
    const all = groupBy(printed, ({ line }) => line);
    ownerOf = (line) => {
      const matched = matches.get(line) ?? [];
      return matched.length > (all.get(line)?.length ?? 0) / 2
        ? commonest(matched.map(([at]) => letters[at].part))
        : undefined;
    };
  } else {
    const lengths = lines.map((line) => sum(line, ({ box, size }) => widthOf(box) / size));
    const before = (at: number): number => sum(lengths.slice(0, at), (length) => length);
    ownerOf = (_, at) =>
      letters[Math.floor((letters.length * (before(at) + lengths[at] / 2)) / before(lines.length))]?.part;
  }
  const owned = groupBy(lines.keys(), (at) => ownerOf(lines[at], at));
  return new Map([...owned].map(([part, places]) => [part, boxAround(places.flatMap((at) => lines[at]))]));
}
