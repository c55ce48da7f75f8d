import { readdir, rm, utimes } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { readWithChecksum, sha256, writeWithChecksum } from '../../util/files';
import { byLastUse, CACHE_LIMITS } from './caches';
import { folderName, inHome } from './home';
import { makePrivateFolder } from './privacy';

/** A full cache drops this share of its tiles, the least recently used. */
const PRUNED_SHARE = 0.1;

/** Caches encoded tiles on disk, by a hash of their pixels. It only saves time, so a fault is a miss and never an error. */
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
      const features = await readFloats(path);
      await utimes(path, new Date(), new Date());
      return features;
    } catch {
      return undefined;
    }
  }

  async put(pixels: Uint8Array, features: Float32Array): Promise<void> {
    try {
      await writeFloats(this.#path(pixels), features);
      await this.#prune();
    } catch {
      // The tile is encoded again next time.
    }
  }

  #path(pixels: Uint8Array): string {
    return join(this.#folder, sha256(this.#encoder, pixels));
  }

  async #prune(): Promise<void> {
    if ((await readdir(this.#folder)).length * this.#tileBytes <= CACHE_LIMITS.tiles) return;
    const tiles = await byLastUse(this.#folder);
    for (const { path } of tiles.slice(0, Math.ceil(tiles.length * PRUNED_SHARE))) await rm(path, { force: true });
  }
}

/** Returns undefined if the file is missing or damaged. */
export async function readFloats(path: string): Promise<Float32Array | undefined> {
  const bytes = await readWithChecksum(path);
  return bytes && new Float32Array(Uint8Array.from(bytes).buffer);
}

export async function writeFloats(path: string, floats: Float32Array): Promise<void> {
  await makePrivateFolder(dirname(path));
  await writeWithChecksum(path, new Uint8Array(floats.buffer, floats.byteOffset, floats.byteLength));
}
