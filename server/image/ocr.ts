import { rotation, transformBox, type Box } from '../core/geometry';
import type { Rival } from '../core/lines';
import type { Look, Script } from '../core/scripts';
import type { Raster } from './raster';

/** The rotated box of a line of writing. `x` and `y` are its centre. Lengths are in pixels, and the angle in radians, clockwise. */
export interface TextLineBox {
  x: number;
  y: number;
  length: number;
  height: number;
  angle: number;
}

export interface ReadCharacter {
  text: string;
  /** The position along the line, on 0..1. */
  place: number;
  confidence: number;
  /** What else may stand in its place: another character, none, or itself with one that was passed over. */
  rivals?: Rival[];
}

/** Detects and recognises lines of writing. It has no language model, so it does not correct what is printed. */
export interface OcrEngine {
  /** Finds the lines in `area`, which it looks at enlarged by `scale`. */
  detect(page: Raster, area: Box, scale: number): Promise<TextLineBox[]>;
  /** Calls that are made at once are batched. `withoutColour` keeps only black ink, which takes a stamp off the text under it. */
  read(page: Raster, lineBox: TextLineBox, withoutColour?: boolean): Promise<ReadCharacter[]>;
  /** Without it, only the scripts that `read` knows are read. */
  scripts?: ScriptReader;
}

/** The probability of each look. */
export type Looks = Record<Look, number>;

export interface ScriptWord {
  text: string;
  /** Its left and right ends along the line, on 0..1. */
  from: number;
  to: number;
  confidence: number;
  isInDictionary: boolean;
}

/** Reads one line, and gives its words in the order of reading. */
export type ScriptRecogniser = (page: Raster, lineBox: TextLineBox) => ScriptWord[];

/** A script's recogniser, or a message for the user that says why there is none. */
export type OpenScript = { read: ScriptRecogniser; lack?: undefined } | { read?: undefined; lack: string };

/** Tells and reads the scripts that the OCR engine lacks. */
export interface ScriptReader {
  /** The scripts that the user named, which may be none. It is absent where they are to be detected. */
  chosen?: readonly Script[];
  /** Cuts a line into equal pieces, each a few times as long as it is high, and judges each. */
  classify(page: Raster, lineBox: TextLineBox): Promise<Looks[]>;
  /** This may download the script's data. */
  open(script: Script): Promise<OpenScript>;
}

/** On 0..1. OCR is nearly always right about a character that it gives more confidence than this. */
export const SURE_OCR = 0.9;

export function areSure(read: readonly { confidence: number }[]): boolean {
  return read.length > 0 && read.every(({ confidence }) => confidence > SURE_OCR);
}

/** Returns the upright box around a line, or around its part between two positions on 0..1. */
export function boundsOf({ x, y, length, height, angle }: TextLineBox, from = 0, to = 1): Box {
  const [a, b, c, d] = rotation(angle);
  return transformBox([a, b, c, d, x, y], [(from - 0.5) * length, -height / 2, (to - 0.5) * length, height / 2]);
}
