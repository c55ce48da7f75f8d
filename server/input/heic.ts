// Decodes HEIC with libheif and libde265, which sharp's own build lacks. They are under the LGPL, so they are loaded from
// their own files, which a user may replace, and are never bundled.
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { Failure } from '../util/failure';
import { limitPixels, type Size } from './limits';

const LIBRARY = 'libheif-js/libheif-wasm/libheif';

interface HeifImage {
  is_primary(): boolean;
  get_width(): number;
  get_height(): number;
  /** Fills `data` with RGBA, and calls back with null if that fails. */
  display(target: { data: Uint8Array }, done: (target: object | null) => void): void;
}

type StartLibrary = (options: { wasmBinary: Buffer }) => {
  HeifDecoder: new () => { decode(bytes: Uint8Array): HeifImage[] };
};

/** Gives the file's main image in RGBA, turned as it is displayed. Its other images are depth maps or the frames of a burst. */
export async function decodeHeic(bytes: Uint8Array): Promise<Size & { pixels: Buffer }> {
  const load = createRequire(__filename);
  // An instance never gives memory back, so each file gets its own.
  const library = (load(`${LIBRARY}.js`) as StartLibrary)({
    wasmBinary: await readFile(load.resolve(`${LIBRARY}.wasm`)),
  });
  const damaged = (cause: string): Failure => new Failure('input', `the HEIC image is damaged (${cause})`);
  const image = new library.HeifDecoder().decode(bytes).find((one) => one.is_primary());
  if (!image) throw damaged('it holds no picture');
  const size = { width: image.get_width(), height: image.get_height() };
  limitPixels(size);
  const data = Buffer.alloc(4 * size.width * size.height);
  if (!(await new Promise((resolve) => image.display({ data }, resolve))))
    throw damaged("its picture can't be decoded");
  return { ...size, pixels: data };
}
