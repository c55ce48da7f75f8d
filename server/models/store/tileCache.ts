import { readdir, readFile, rm, stat, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { sha256, writeAtomically } from '../../files';
import { folderName, inHome } from './home';

const MAX_BYTES = 512e6;

/** Encoded tiles on disk, by their pixels. It only saves time, so a fault in it is a miss and never an error. */
export class TileCache {
  readonly #folder: string;
  readonly #encoder: string;
  readonly #tileBytes: number;

  /** `encoder` changes whenever the same pixels would give other features. */
  constructor(model: string, encoder: string, floatsATile: number) {
    this.#folder = inHome('tiles', folderName(model));
    this.#encoder = encoder;
    this.#tileBytes = floatsATile * Float32Array.BYTES_PER_ELEMENT;
  }

  async get(pixels: Uint8Array): Promise<Float32Array | undefined> {
    const path = this.#path(pixels);
    try {
      const bytes = await readFile(path);
      await utimes(path, new Date(), new Date());
      return bytes.length === this.#tileBytes ? toFloats(bytes) : undefined;
    } catch {
      return undefined;
    }
  }

  async put(pixels: Uint8Array, features: Float32Array): Promise<void> {
    try {
      await writeAtomically(this.#path(pixels), toBytes(features));
      await this.#prune();
    } catch {
      // The tile is encoded again next time.
    }
  }

  #path(pixels: Uint8Array): string {
    return join(this.#folder, sha256(this.#encoder, pixels));
  }

  /** A full cache drops its least recently used tenth. */
  async #prune(): Promise<void> {
    const paths = (await readdir(this.#folder)).map((name) => join(this.#folder, name));
    if (paths.length * this.#tileBytes <= MAX_BYTES) return;
    const tiles = await Promise.all(paths.map(async (path) => ({ path, used: (await stat(path)).mtimeMs })));
    tiles.sort((a, b) => a.used - b.used);
    for (const { path } of tiles.slice(0, Math.ceil(tiles.length / 10))) await rm(path, { force: true });
  }
}

export function toFloats(bytes: Uint8Array): Float32Array {
  return new Float32Array(Uint8Array.from(bytes).buffer);
}

export function toBytes(floats: Float32Array): Uint8Array {
  return new Uint8Array(floats.buffer, floats.byteOffset, floats.byteLength);
}
