import { spawn, type ChildProcess } from 'node:child_process';
import type { Socket } from 'node:net';

// Only the parent holds the other end of the shell's input, so `read` returns when the parent is gone, however it ended.
// A terminal sends Ctrl-C to the whole process group.
const WATCH = 'trap "" INT; read -r _; kill -KILL "$0"';

/**
 * Ends a child when this process ends. The child can't see to that, since it may be busy for minutes, and a thread of its own
 * takes as long to start as the child does. On Windows, the system ends a child with its parent.
 */
export function endWithThisProcess(child: ChildProcess): void {
  if (process.platform === 'win32' || child.pid === undefined) return;
  const watch = spawn('/bin/sh', ['-c', WATCH, String(child.pid)], { stdio: ['pipe', 'ignore', 'ignore'], env: {} });
  // Without a shell, the child still ends once it is idle.
  watch.on('error', () => {}).unref();
  (watch.stdin as Socket | undefined)?.unref();
  child.once('exit', () => watch.kill('SIGKILL'));
}
