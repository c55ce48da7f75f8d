import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { ROOT } from './files';

/** `done` gives the exit status and all that was printed. */
export function start(program, args, { cwd, env = {} } = {}) {
  const child = spawn(program, args, { cwd, env: { ...process.env, ...env }, stdio: ['ignore', 'pipe', 'pipe'] });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
  return { child, output, done: once(child, 'close').then(([status]) => ({ status, ...output })) };
}

export const startPagefork = (args, options) => start(process.execPath, [join(ROOT, 'dist/cli.js'), ...args], options);
export const pagefork = (args, options) => startPagefork(args, options).done;

/** Runs a program that must succeed. */
export async function run(program, args, options) {
  const { status, stdout, stderr } = await start(program, args, options).done;
  if (status !== 0) throw new Error(`${program} ${args.join(' ')} ended with ${status}:\n${stdout}${stderr}`);
  return stdout;
}
