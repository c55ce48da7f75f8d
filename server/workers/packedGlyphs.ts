// A page's glyphs are most of its analysis, and the serializer would write the name of each field of each one.
// So they travel between processes as columns of numbers.
import type { Glyph } from '../core/drawing';
import type { Line } from '../core/lines';

// These are x, y, advance, order, and the indexes of the text and of the model.
const NUMBERS = 6;

/** It must be sent in one message with the lines, so that `lists` stay the very arrays that their words hold. */
export interface PackedGlyphs {
  lists: Glyph[][];
  lengths: number[];
  texts: string[];
  /** A glyph is like its model in all but its text, its place, its advance and its order. */
  models: Glyph[];
  numbers: Float64Array;
}

/** Takes the glyphs out of the lines' words. */
export function packGlyphs(lines: readonly Line[]): PackedGlyphs {
  const distinct = new Set<Glyph[]>();
  for (const { words } of lines) for (const { glyphs } of words) if (glyphs) distinct.add(glyphs);
  const lists = [...distinct];
  const lengths = lists.map(({ length }) => length);
  const [texts, models, numbers] = [new Map<string, number>(), [] as Glyph[], [] as number[]];
  for (const list of lists) {
    for (const glyph of list) {
      if (!texts.has(glyph.text)) texts.set(glyph.text, texts.size);
      if (models.length === 0 || !areAlike(glyph, models[models.length - 1])) models.push(glyph);
      numbers.push(glyph.x, glyph.y, glyph.advance, glyph.order ?? NaN, texts.get(glyph.text)!, models.length - 1);
    }
    list.length = 0;
  }
  return { lists, lengths, texts: [...texts.keys()], models, numbers: new Float64Array(numbers) };
}

/** Puts the glyphs back. */
export function unpackGlyphs({ lists, lengths, texts, models, numbers }: PackedGlyphs): void {
  let at = 0;
  lists.forEach((list, index) => {
    for (const end = at + NUMBERS * lengths[index]; at < end; at += NUMBERS) {
      const glyph = { ...models[numbers[at + 5]] };
      glyph.x = numbers[at];
      glyph.y = numbers[at + 1];
      glyph.advance = numbers[at + 2];
      glyph.order = Number.isNaN(numbers[at + 3]) ? undefined : numbers[at + 3];
      glyph.text = texts[numbers[at + 4]];
      list.push(glyph);
    }
  });
}

/** This compares every field of `Glyph` that has no column. */
function areAlike(a: Glyph, b: Glyph): boolean {
  return (
    a.font === b.font &&
    a.size === b.size &&
    a.angle === b.angle &&
    a.grey === b.grey &&
    a.link === b.link &&
    a.hidden === b.hidden &&
    a.unpainted === b.unpainted &&
    a.covered === b.covered &&
    a.cutOff === b.cutOff &&
    a.struck === b.struck &&
    a.misnamed === b.misnamed &&
    a.madeBold === b.madeBold &&
    a.madeItalic === b.madeItalic &&
    a.isSizeGuessed === b.isSizeGuessed &&
    a.drawnAs === b.drawnAs &&
    a.outline === b.outline
  );
}
