// Decides which scripts a page holds, from the classifier's looks at its lines.
import { SCRIPTS, type Script } from '../../core/scripts';
import type { Looks, TextLineBox } from '../../image/ocr';
import { minBy, runsOf, sum } from '../../util/collections';

// A probability. Over it, a piece of a line surely has a look.
const SURE_PIECE = 0.9;
// The mean probability of a line's pieces that makes all of it of one look.
const SURE_LINE = 0.75;
// In heights of a line: the least stretch that is evidence of a script, and how much evidence a page must have.
const MIN_STRETCH = 2.5;
const MIN_EVIDENCE = 4;
// A signature may pass for a word or two of Arabic.
const MIN_ARABIC_EVIDENCE = 7;
// Handwriting, formulas and pictures have a stray piece of some script. A script's evidence must be this share of all such writing.
const MIN_SHARE_OF_UNCLEAR = 0.2;
// In an unusual font no piece may be sure. A script then counts if it has this mean probability, over this many heights of a line.
const PREVAILING = { minShare: 0.45, minLength: 30 };

const LOOKS_OF_PRINT = [...SCRIPTS, 'other'] as const;

/** A line that the OCR engine did not plainly read. */
export interface Sighting {
  lineBox: TextLineBox;
  pieces: Looks[];
  /** The share of its words that the engine is sure of. */
  sureShare: number;
}

export const lengthOf = ({ length, height }: TextLineBox): number => length / height;

export const meanLook = (pieces: readonly Looks[], look: keyof Looks): number =>
  sum(pieces, (piece) => piece[look]) / pieces.length;

export const isSurely = ({ pieces }: Sighting, look: keyof Looks): boolean => meanLook(pieces, look) > SURE_LINE;

/** Returns the length of the line, in its heights, that is surely in the script. */
function evidenceOf(sighting: Sighting, script: Script): number {
  const { lineBox, pieces } = sighting;
  const isSure = (piece: Looks): boolean => piece[script] > SURE_PIECE;
  // One piece amid others is too often chance.
  const runs = runsOf(pieces, ([first], next) => isSure(first) === isSure(next)).filter(
    (run) => isSure(run[0]) && (run.length > 1 || isSurely(sighting, script)),
  );
  const length = (lengthOf(lineBox) * runs.flat().length) / pieces.length;
  return length >= MIN_STRETCH ? length : 0;
}

/** Returns the scripts that these lines show well enough to fetch their data. */
export function scriptsShown(sightings: readonly Sighting[]): Script[] {
  const unclear = sightings.filter((sighting) => !LOOKS_OF_PRINT.some((look) => isSurely(sighting, look)));
  const unclearLength = sum(unclear, ({ lineBox, sureShare }) => lengthOf(lineBox) * (1 - sureShare));
  const leastFor = (script: Script): number =>
    Math.max(script === 'Arabic' ? MIN_ARABIC_EVIDENCE : MIN_EVIDENCE, MIN_SHARE_OF_UNCLEAR * unclearLength);
  const length = sum(sightings, ({ lineBox }) => lengthOf(lineBox));
  const prevails = (script: Script): boolean =>
    length >= PREVAILING.minLength &&
    sum(sightings, ({ lineBox, pieces }) => lengthOf(lineBox) * meanLook(pieces, script)) >
      PREVAILING.minShare * length;
  return SCRIPTS.filter(
    (script) => sum(sightings, (sighting) => evidenceOf(sighting, script)) >= leastFor(script) || prevails(script),
  );
}

/** Returns the one of a page's scripts that the line is most like. */
export function likeliestOf(scripts: readonly Script[], { pieces }: Sighting): Script {
  return minBy(scripts, (script) => -meanLook(pieces, script))!;
}
