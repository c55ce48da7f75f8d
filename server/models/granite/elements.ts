import type { Content } from '../../core/block';
import type { Box } from '../../core/geometry';
import { memoizeWeakly } from '../../util/collections';
import type { Vocabulary } from '../reading/vocabulary';

/** DocTags places things on a grid of 0..500 each way. */
export const GRID = 500;

/** The size of the whole grid, in the page's pixels. It is larger than a page that was padded. */
export type Extent = readonly [width: number, height: number];
/** The size of one step of the grid, in the page's pixels. */
export type GridStep = readonly [x: number, y: number];

export const stepOf = ([width, height]: Extent): GridStep => [width / GRID, height / GRID];

export type ElementKind = Content['kind'];

const HEADING_LEVELS = [1, 2, 3, 4, 5, 6];

/** These elements have a box. Of the tag names for one kind, a fork opens with the first. */
export const ELEMENTS = new Map<string, ElementKind>([
  ['text', 'text'],
  ['paragraph', 'text'],
  ['references', 'text'],
  ['smiles', 'text'],
  ['form', 'text'],
  ['key_value_region', 'text'],
  ['title', 'title'],
  ...HEADING_LEVELS.map((level): [string, ElementKind] => [`section_header_level_${level}`, 'heading']),
  ['list_item', 'list'],
  ['otsl', 'table'],
  ['formula', 'formula'],
  ['code', 'code'],
  ['picture', 'figure'],
  ['chart', 'figure'],
  ['caption', 'caption'],
  ['footnote', 'footnote'],
  ['page_header', 'header'],
  ['page_footer', 'footer'],
  ['checkbox_unselected', 'checkbox'],
  ['checkbox_selected', 'checkbox'],
]);

export function elementName(kind: ElementKind): string {
  return [...ELEMENTS].find(([, elementKind]) => elementKind === kind)![0];
}

/** Gives the four sides of a box of pixels as places on the grid. */
export function locationsOf(box: Box, extent: Extent): number[] {
  return box.map((side, at) => Math.min(GRID, Math.max(0, Math.round((side * GRID) / extent[at % 2]))));
}

export const LISTS = new Set(['ordered_list', 'unordered_list']);

/** These elements may only stand around others. */
export const GROUPS = new Set(['form', 'key_value_region']);

/** The token of each place on the grid. */
export const numberTokens = memoizeWeakly((vocabulary: Vocabulary): readonly number[] =>
  Array.from({ length: GRID + 1 }, (_, number) => vocabulary.encode(String(number))[0]),
);

/** An element's header gives its left, top, right and bottom. They are plain text, and not tags. */
export const LOCATIONS = /^<loc_(\d+)><loc_(\d+)><loc_(\d+)><loc_(\d+)>/;

/** This matches a header that is being written, whose last `>` may still be to come. */
export const OPEN_LOCATIONS = /^<loc_(\d+)><loc_(\d+)><loc_(\d+)><loc_(\d+)(>?)/;

/** An element's opening tag and its header up to the last number take this many tokens. */
export const OPEN_HEADER_TOKENS = 17;

/** `</text>` has the name `text`, and closes. */
export function readTag(tag: string): { name: string; closes: boolean } {
  return { name: tag.replace(/^<\/?|>$/g, ''), closes: tag.startsWith('</') };
}

/** Writes a header up to its last number. The last `>` shares a token with the content, so the model writes it. */
export function openLocations(numbers: readonly number[]): string {
  return numbers.map((number) => `<loc_${number}`).join('>');
}
