// Windows on x64, under Wine.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, relative, resolve, win32 } from 'node:path';
import { findProgram } from '../chromium';
import { installFromConda, installFromDebian } from '../packages';
import { outputOf, runToEnd, type Outcome, type RunOptions, type System } from './system';

const NODE_FOLDER = resolve('.tools/node-win32-x64');
const NODE = join(NODE_FOLDER, 'node.exe');
const PREFIX = resolve('.tools/wine');
const RANDOM_LIBRARY = join(PREFIX, 'drive_c/windows/system32/bcryptprimitives.dll');
/** It is written last, so a prefix that has it is complete. */
const READY = join(PREFIX, 'ready');
const AMX_LIBRARY = join(PREFIX, 'amx.so');
const DEBIAN_PACKAGES = ['wine', 'wine64', 'binutils'];
const ENVIRONMENT = {
  WINEPREFIX: PREFIX,
  WINEDEBUG: '-all',
  // Wine would offer to download Mono and Gecko, and add entries to the desktop's menus.
  // Its explorer would inherit the pipes of the child that starts it, and their reader would then never end.
  WINEDLLOVERRIDES: 'mscoree,mshtml,winemenubuilder.exe,explorer.exe=',
  // Wine decodes file names and arguments by the locale.
  LC_ALL: 'C.UTF-8',
  DISPLAY: undefined,
  LD_PRELOAD: AMX_LIBRARY,
};

/**
 * Linux faults on AMX until a process has asked for it, which Windows programs never do. As this library loads, it calls
 * `arch_prctl(ARCH_REQ_XCOMP_PERM, XFEATURE_XTILEDATA)`, which fails harmlessly on other CPUs.
 */
const ASK_FOR_AMX = `ask: mov $158, %eax; mov $0x1023, %edi; mov $18, %esi; syscall; ret
.section .init_array, "aw"; .quad ask
`;

export interface Windows extends System {
  /** Runs one of Windows' own programs. */
  program: (...command: string[]) => Promise<Outcome>;
}

const wine = (args: string[], { cwd, env }: RunOptions = {}): Promise<Outcome> =>
  runToEnd('wine', args, { cwd, env: { ...ENVIRONMENT, ...env } });

/** `documents` becomes the drive D:. All else is on Z:. */
export async function windows(documents: string): Promise<Windows> {
  installFromDebian(...DEBIAN_PACKAGES);
  if (!findProgram('wine'))
    throw new Error(`The Windows build needs these packages of Debian or Ubuntu: ${DEBIAN_PACKAGES.join(' ')}`);
  if (!existsSync(NODE))
    installFromConda('nodejs=22', NODE_FOLDER, { CONDA_SUBDIR: 'win-64', CONDA_OVERRIDE_WIN: '10' });
  if (![READY, AMX_LIBRARY].every((path) => existsSync(path))) await makePrefix();
  const drive = join(PREFIX, 'dosdevices/d:');
  rmSync(drive, { force: true });
  symlinkSync(documents, drive);
  return {
    pathOf: (path) =>
      path.startsWith(documents) ? win32.join('D:\\', relative(documents, path)) : win32.join('Z:', path),
    node: (args, options) => wine([NODE, ...args], options),
    program: (...command) => wine(command),
  };
}

async function makePrefix(): Promise<void> {
  rmSync(PREFIX, { recursive: true, force: true });
  mkdirSync(PREFIX, { recursive: true });
  execFileSync('as', ['--noexecstack', '-o', `${AMX_LIBRARY}.o`], { input: ASK_FOR_AMX });
  execFileSync('ld', ['--shared', `${AMX_LIBRARY}.o`, '-o', AMX_LIBRARY]);
  await outputOf(wine(['winecfg', '-v', 'win10']));
  if (!existsSync(RANDOM_LIBRARY)) {
    // The canvas library imports this function, which Wine 8 lacks. A library with no code forwards it to its older name.
    const definition = join(PREFIX, 'random.def');
    writeFileSync(definition, 'LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n');
    execFileSync('ld', ['-m', 'i386pep', '--shared', '--entry=0', definition, '-o', RANDOM_LIBRARY]);
  }
  writeFileSync(READY, '');
}
