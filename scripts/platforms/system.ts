// What the emulated systems have in common.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export interface RunOptions {
  /** A folder, by this machine's name for it. */
  cwd?: string;
  env?: Record<string, string | undefined>;
}

export interface Outcome {
  status: number | null;
  stdout: string;
  stderr: string;
}

export interface System {
  /** Gives the system's own name for a path on this machine. */
  pathOf: (path: string) => string;
  /** Runs the system's Node.js to its end. */
  node: (args: string[], options?: RunOptions) => Promise<Outcome>;
}

/** The output goes through files, since Node.js under Wine can't use a Unix pipe, and Wine's services would hold one open. */
export async function runToEnd(program: string, args: string[], { cwd, env }: RunOptions = {}): Promise<Outcome> {
  const folder = mkdtempSync(join(tmpdir(), 'pagefork-output-'));
  const paths = ['stdout', 'stderr'].map((name) => join(folder, name));
  const files = await Promise.all(paths.map((path) => open(path, 'a')));
  try {
    const stdio = ['ignore' as const, ...files.map(({ fd }) => fd)];
    const child = spawn(program, args, { cwd, env: { ...process.env, ...env }, stdio });
    const [status] = (await once(child, 'exit')) as [number | null];
    const [stdout, stderr] = paths.map((path) => readFileSync(path, 'utf8'));
    return { status, stdout, stderr };
  } finally {
    await Promise.all(files.map((file) => file.close()));
    rmSync(folder, { recursive: true });
  }
}

/** Returns what a program printed, or throws unless it succeeded. */
export async function outputOf(running: Promise<Outcome>): Promise<string> {
  const { status, stdout, stderr } = await running;
  if (status !== 0) throw new Error(`a program ended with ${status}:\n${stdout}${stderr}`);
  return stdout;
}
