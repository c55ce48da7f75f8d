// Runs the tiny checkpoints in test/fixtures/families/.
import { cpSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, vi } from 'vitest';
import { loadRuntime } from '../../kernels/onnx/runtime';
import { cpuBackend } from '../../server/models/loading/backend';
import { obtainModel } from '../../server/models/store/store';
import { pagefork } from './cli';
import { folderWith, ROOT } from './files';
import { watching } from './watch';

export const tinyFolder = (family) => join(ROOT, 'test/fixtures/families', family);
export const tinyReference = (family) => JSON.parse(readFileSync(join(tinyFolder(family), 'reference.json'), 'utf8'));

/** Call it at the top of a test file. Its tests then share built graphs, and leave none behind. */
export function useOwnHome() {
  const home = mkdtempSync(join(tmpdir(), 'pagefork-home-'));
  beforeAll(() => void vi.stubEnv('PAGEFORK_HOME', home));
  afterAll(() => rmSync(home, { recursive: true, force: true }));
  return home;
}

/** A copy for one test to spoil. */
export function tinyCopy(family) {
  const folder = folderWith();
  cpSync(tinyFolder(family), folder, { recursive: true });
  return folder;
}

/** The arguments of `Family.open`, for a model in this process. */
export async function openingOf(folder, precision = 'f32') {
  const backend = await cpuBackend(await loadRuntime(), { precision, threads: 1 });
  return [backend, await obtainModel(folder, { offline: true }, watching()), () => {}];
}

/** The whole pipeline, as a user runs it. It needs a build. */
export async function parseWith(folder, file, ...flags) {
  const call = ['parse', file, '--model', folder, '--format', 'json', '--effort', 'thorough', '--offline'];
  const done = await pagefork([...call, '--line-reader', 'none', '--device', 'cpu', '--threads', '1', ...flags]);
  return { ...done, pages: done.stdout.startsWith('{') ? JSON.parse(done.stdout).pages : undefined };
}

/** The same pixels as `picture` in kit.py. */
export function tinyPicture(width, height) {
  const pixels = new Uint8Array(width * height * 3).map((_, at) => {
    const [x, y, channel] = [Math.floor(at / 3) % width, Math.floor(at / 3 / width), at % 3];
    return x * (3 + channel) + y * (7 - 2 * channel) + 128 * ((Math.floor(x / 5) + Math.floor(y / 3)) % 2);
  });
  return { width, height, pixels };
}

/** The largest difference between two lists of one length, however they are nested. */
export function largestDifference(actual, expected) {
  const flat = (values) => Array.from(values).flatMap((value) => (typeof value === 'number' ? value : flat(value)));
  const [own, other] = [flat(actual), flat(expected)];
  if (own.length !== other.length) throw new Error(`${own.length} values, and ${other.length} expected`);
  return own.reduce((most, value, at) => Math.max(most, Math.abs(value - other[at])), 0);
}
