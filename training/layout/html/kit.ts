import type { Dice } from '../../generator/dice';
import type { Corpus, Writer } from '../../generator/writer';
import type { Genre } from '../labels';
import type { Design, Paper } from './design';

/** All that the parts of a page are made from. Consecutive pages share one while they share a design. */
export interface Kit {
  dice: Dice;
  corpus: Corpus;
  writer: Writer;
  genre: Genre;
  paper: Paper;
  design: Design;
  /** The body's width, in CSS pixels. */
  width: number;
  /** The body's height without furniture, which may take up to 120 pixels of it. */
  height: number;
}

/** Makes a choice once for each kit, so that the parts of one design look alike. */
export function perKit<T>(choose: (kit: Kit) => T): (kit: Kit) => T {
  const chosen = new WeakMap<Kit, T>();
  return (kit) => {
    if (!chosen.has(kit)) chosen.set(kit, choose(kit));
    return chosen.get(kit)!;
  };
}
