// The extension's folder changes with each of its versions. So does the path of the editor's Node.js under SSH, WSL, containers
// and Snap. An MCP configuration therefore names files in a folder that stays, and each activation writes those anew.
import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { writeAtomically } from '../server/util/files';

export interface Installation {
  /** The folder that stays. */
  storage: string;
  node: string;
  /** The command line's script. */
  cli: string;
  platform: NodeJS.Platform;
}

const SCRIPT = 'pagefork.cjs';

/** Whether a configuration has ever been copied. */
export const hasLauncher = (storage: string): boolean => existsSync(join(storage, SCRIPT));

/** Returns the command that runs the command line, and its first arguments. */
export async function writeLauncher({ storage, node, cli, platform }: Installation): Promise<[string, ...string[]]> {
  await mkdir(storage, { recursive: true });
  await writeAtomically(join(storage, SCRIPT), `require(${JSON.stringify(cli)});\n`);
  if (platform === 'win32') {
    const batch = join(storage, 'pagefork.cmd');
    // The code page is set first, since cmd reads each line in the one that holds by then.
    await writeAtomically(batch, `@chcp 65001 >nul <nul\r\n@"${node.replaceAll('%', '%%')}" "%~dp0${SCRIPT}" %*\r\n`);
    // Without `call`, cmd would strip the quotes from a path that has spaces.
    return ['cmd', '/d', '/c', 'call', batch];
  }
  const shell = join(storage, 'pagefork.sh');
  const quoted = (path: string): string => `'${path.replaceAll("'", String.raw`'\''`)}'`;
  await writeAtomically(shell, `exec ${quoted(node)} ${quoted(join(storage, SCRIPT))} "$@"\n`);
  return ['/bin/sh', shell];
}
