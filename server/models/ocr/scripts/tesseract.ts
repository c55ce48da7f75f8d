// Runs Tesseract's LSTM on single lines. This is tesseract.js's core alone, which is handed its code and its data, and fetches nothing.
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { basename } from 'node:path';
import createCore, { type Core } from 'tesseract.js-core/tesseract-core-simd-lstm.js';
import { RIGHT_TO_LEFT } from '../../../text/patterns';

const LSTM_ONLY = 1;
const LEVEL = { line: 2, word: 3 };
const SETTINGS = {
  // The picture is one line, which goes to the network as it is.
  tessedit_pageseg_mode: '13',
  // The ink is always dark, so a weak line need not be tried again in negative.
  tessedit_do_invert: '0',
  // Without this, Thai and Korean get a space after every letter.
  preserve_interword_spaces: '1',
  user_defined_dpi: '300',
};
const DIRECTION_MARKS = /[\u200E\u200F]/g;

// Node.js has it, and its type comes only with the DOM's.
declare const WebAssembly: {
  compile(bytes: Uint8Array): Promise<object>;
  Instance: new (module: object, imports: object) => object;
};

export interface GreyImage {
  width: number;
  height: number;
  greys: Uint8Array;
}

export interface TesseractWord {
  text: string;
  /** In pixels of the image. */
  left: number;
  right: number;
  /** On 0..100. */
  score: number;
  isInDictionary: boolean;
  /** No space parts it from the word before. */
  isJoined: boolean;
}

/** Reads dark writing on white. The words come in the order of reading. */
export type Tesseract = (line: GreyImage) => TesseractWord[];

let loading: Promise<Core> | undefined;

/** `paths` are .traineddata files. With several, the best reading of each word is taken. */
export async function openTesseract(paths: readonly string[]): Promise<Tesseract> {
  const core = await (loading ??= loadCore());
  const names = paths.map((path) => basename(path, '.traineddata'));
  for (const [at, path] of paths.entries()) core.FS.writeFile(`/${names[at]}.traineddata`, await readFile(path));
  const api = new core.TessBaseAPI();
  const status = api.Init('/', names.join('+'), LSTM_ONLY);
  for (const name of names) core.FS.unlink(`/${name}.traineddata`);
  if (status !== 0) {
    core.destroy(api);
    throw new Error('it is not the data of an LSTM');
  }
  for (const [name, value] of Object.entries(SETTINGS)) api.SetVariable(name, value);

  return ({ width, height, greys }) => {
    core.FS.writeFile('/input', Buffer.concat([Buffer.from(`P5 ${width} ${height} 255\n`), greys]));
    if (api.SetImageFile(1, 0) !== 0 || api.Recognize(null) !== 0) return [];
    const iterator = api.GetIterator();
    let rest = iterator.GetUTF8Text(LEVEL.line).replace(DIRECTION_MARKS, '');
    // The spaces of a line that runs leftwards are given in the wrong places.
    const mayJoin = !RIGHT_TO_LEFT.test(rest);
    const words: TesseractWord[] = [];
    do {
      const text = iterator.GetUTF8Text(LEVEL.word).replace(DIRECTION_MARKS, '').trim();
      if (text === '') continue;
      const { x0, x1 } = iterator.getBoundingBox(LEVEL.word);
      const [score, isInDictionary] = [iterator.Confidence(LEVEL.word), Boolean(iterator.WordIsFromDictionary())];
      words.push({ text, left: x0, right: x1, score, isInDictionary, isJoined: mayJoin && rest.startsWith(text) });
      rest = rest.slice(rest.indexOf(text) + text.length);
    } while (iterator.Next(LEVEL.word));
    core.destroy(iterator);
    return words;
  };
}

async function loadCore(): Promise<Core> {
  const module = await WebAssembly.compile(
    await readFile(createRequire(__filename).resolve('#scripts/tesseract.wasm')),
  );
  return createCore({
    instantiateWasm: (imports, done) => done(new WebAssembly.Instance(module, imports)),
    print() {},
    printErr() {},
  });
}
