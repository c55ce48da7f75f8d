import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

/** Returns a path in the folder for models and caches, which the editor and the command line share. */
export function inHome(part: 'models' | 'graphs' | 'tiles' | 'checked' | 'devices', ...below: string[]): string {
  const { PAGEFORK_HOME } = process.env;
  return join(PAGEFORK_HOME ? resolve(PAGEFORK_HOME) : join(systemCache(), 'pagefork'), part, ...below);
}

function systemCache(): string {
  if (process.platform === 'win32') return process.env.LOCALAPPDATA || join(homedir(), 'AppData', 'Local');
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Caches');
  return process.env.XDG_CACHE_HOME || join(homedir(), '.cache');
}

/** Turns a hub name into a single folder name. */
export function folderName(model: string): string {
  return model.replace('/', '--');
}
