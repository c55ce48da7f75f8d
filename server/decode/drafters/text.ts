import type { Draft, Drafter } from '../drafter';

/** A stretch of expected text, such as a paragraph or a table cell, and the tags expected after it. */
export interface Passage {
  text: string;
  closing: readonly number[];
}

/** The place where a branch is writing, as its family sees it. */
export interface OpenField {
  passages: readonly Passage[];
  /** All the text written in the field so far, without its tags. */
  written: string;
  /** Where a passage is about to start, this is the markup that shares a token with its first letters. */
  opener?: string;
}

export type FieldFinder = (tokens: readonly number[]) => OpenField | undefined;

// The lengths of matches and skips count characters other than white space, on which readers disagree.
const MAX_MATCH = 64;
const SURE_MATCH = 12;
const MAX_SKIP = 3;
const MAX_PLACES = 3;
const DRAFT_CHARACTERS = 200;

/** The passages without white space, and where each character came from. */
interface PassageIndex {
  characters: string;
  origins: { passage: number; offset: number }[];
}

/** Proposes the expected text from wherever the branch seems to be in it. It keeps no position, so a miss can't derail it. */
export function textDrafter(findField: FieldFinder, encode: (text: string) => number[]): Drafter {
  const indexes = new WeakMap<readonly Passage[], PassageIndex>();

  function draftAt({ passages, written, opener }: OpenField, { origins }: PassageIndex, place: number): number[] {
    const origin = origins.at(opener === undefined ? Math.max(0, place - 1) : place);
    if (!origin) return [];
    const { text, closing } = passages[origin.passage];
    let rest =
      opener === undefined ? text.slice(place > 0 ? origin.offset + 1 : 0) : opener + text.slice(origin.offset);
    if (opener === undefined && /\s$/.test(written)) rest = rest.replace(/^\s/, '');
    // A cut may fall inside the last token.
    return rest.length > DRAFT_CHARACTERS
      ? encode(rest.slice(0, DRAFT_CHARACTERS)).slice(0, -1)
      : [...encode(rest), ...closing];
  }

  return {
    name: 'text',
    propose(tokens): Draft[] {
      const field = findField(tokens);
      if (!field) return [];
      const index = indexes.get(field.passages) ?? indexPassages(field.passages);
      indexes.set(field.passages, index);
      const { places, category } = findPlaces(index.characters, field.written.replace(/\s/g, ''));
      const stage = `${field.passages.length > 1 ? 'cell' : 'prose'}${field.opener === undefined ? '' : '.start'}`;
      return places
        .map((place, rank) => ({ tokens: draftAt(field, index, place), category: `${stage}.${category}.${rank}` }))
        .filter((draft) => draft.tokens.length > 0);
    },
  };
}

function indexPassages(passages: readonly Passage[]): PassageIndex {
  const origins = passages.flatMap(({ text }, passage) =>
    [...text.matchAll(/\S/g)].map(({ index }) => ({ passage, offset: index })),
  );
  return { characters: passages.map(({ text }) => text.replace(/\s/g, '')).join(''), origins };
}

/** Returns the offsets in `expected` that the tail of `written` leads up to, likeliest first. */
function findPlaces(expected: string, written: string): { places: number[]; category: string } {
  if (written === '') return { places: [0], category: 'sure' };
  const direct = longestMatches(expected, written);
  if (direct.length >= Math.min(SURE_MATCH, written.length)) return { places: direct.places, category: 'sure' };
  // The model may just have spelt a character its own way, such as a straight quote for a curly one.
  for (let skip = 1; skip <= MAX_SKIP; skip++) {
    const earlier = longestMatches(expected, written.slice(0, -skip));
    if (earlier.length >= SURE_MATCH) {
      const places = new Set([Math.min(earlier.places[0] + skip, expected.length), ...direct.places]);
      return { places: [...places].slice(0, MAX_PLACES), category: 'respelt' };
    }
  }
  return { places: direct.places, category: direct.length > MAX_SKIP ? 'short' : 'weak' };
}

function longestMatches(expected: string, written: string): { places: number[]; length: number } {
  const limit = Math.min(MAX_MATCH, written.length);
  let longest = 1;
  let places: number[] = [];
  for (let place = 1; place <= expected.length; place++) {
    let length = 0;
    while (length < limit && length < place && expected[place - 1 - length] === written[written.length - 1 - length])
      length++;
    if (length > longest) [longest, places] = [length, []];
    if (length === longest) places.push(place);
  }
  places.sort((a, b) => Math.abs(a - written.length) - Math.abs(b - written.length));
  return { places: places.slice(0, MAX_PLACES), length: places.length > 0 ? longest : 0 };
}
