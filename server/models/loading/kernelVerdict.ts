// Native code can end or hang its process. So a child process tries the module first, and its verdict is kept.
import { fork } from 'node:child_process';
import { readFile, stat } from 'node:fs/promises';
import { cpus, release } from 'node:os';
import * as z from 'zod/mini';
import { chooseLevel, LEVELS, loadAddon, MODULE_PATH, type Level } from '../../../kernels/native/addon';
import { causeOf } from '../../util/failure';
import { sha256, unlessMissing } from '../../util/files';
import { inHome } from '../store/home';
import { writePrivately } from '../store/privacy';

/** The check takes under a second, but it must also pass under an emulator on a busy machine. */
export const CHECK_LIMIT_MS = 180_000;
/** A fault expires after a day, since a virus scanner or a lack of memory may have caused it. */
const FAULT_KEPT_MS = 24 * 60 * 60 * 1000;
/** These come from outside, and say nothing of the module. */
const OUTSIDE_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGKILL'];

const VERDICT = z.union([z.object({ fault: z.string() }), z.object({ level: z.enum(LEVELS) })]);
export type Verdict = z.infer<typeof VERDICT>;

export interface KernelCheck {
  /** The built `workers/kernelCheck.ts`. */
  script: string;
  wanted?: Level;
  module?: string;
  limitMs?: number;
}

/** Returns the instruction set on which the module has passed, or throws the reason not to load it. */
export async function checkedLevel(check: KernelCheck): Promise<Level> {
  const { wanted, module = MODULE_PATH } = check;
  const bytes = await unlessMissing(readFile(module));
  if (!bytes) throw new Error(`${module} is missing`);
  const machine = [cpus().at(0)?.model, release(), process.versions.node, process.versions.electron, wanted];
  const path = inHome('devices', `kernels-${sha256(bytes, machine.join())}`);

  let verdict = await keptVerdict(path);
  // Virtual machines that share a home may give different CPUs one name.
  if (!verdict || ('level' in verdict && verdict.level !== chooseLevel(loadAddon(module), wanted))) {
    verdict = await runCheck(check);
    // If it can't be kept, the module is checked again next time.
    await writePrivately(path, JSON.stringify(verdict)).catch(() => {});
  }
  if ('fault' in verdict) throw new Error(verdict.fault);
  return verdict.level;
}

async function keptVerdict(path: string): Promise<Verdict | undefined> {
  try {
    const verdict = z.parse(VERDICT, JSON.parse(await readFile(path, 'utf8')));
    return 'fault' in verdict && Date.now() - (await stat(path)).mtimeMs > FAULT_KEPT_MS ? undefined : verdict;
  } catch {
    return undefined;
  }
}

/** It rejects if the check could not run to a verdict on the module. */
function runCheck({ script, wanted, module = MODULE_PATH, limitMs = CHECK_LIMIT_MS }: KernelCheck): Promise<Verdict> {
  return new Promise((resolve, reject) => {
    const child = fork(script, [wanted ?? '', module], { stdio: ['ignore', 'ignore', 'ignore', 'ipc'], execArgv: [] });
    const end = (verdict: Verdict): void => {
      resolve(verdict);
      child.kill('SIGKILL');
    };
    const timer = setTimeout(() => end({ fault: `their check did not end in ${limitMs / 1000} s` }), limitMs);
    child.on('message', (verdict) => end(verdict as Verdict));
    child.on('error', (error) => {
      clearTimeout(timer);
      reject(new Error(`their check could not start: ${causeOf(error)}`));
    });
    child.on('close', (code, signal) => {
      clearTimeout(timer);
      if (signal && OUTSIDE_SIGNALS.includes(signal)) reject(new Error(`their check was stopped (${signal})`));
      else resolve({ fault: `they crashed in their check (${signal ?? `exit code ${code}`})` });
    });
  });
}
