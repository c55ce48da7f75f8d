import { Worker } from 'node:worker_threads';

const POLL_MS = 200;

// An orphan gets a new parent. On Windows it does not, but there the system ends it with its parent.
const WATCH = `
  const { workerData: parent } = require('node:worker_threads');
  setInterval(() => process.ppid === parent || process.kill(process.pid, 'SIGKILL'), ${POLL_MS});`;

/** Ends this process soon after its parent. The watch has its own thread, since the main one may be busy for minutes. */
export function endWithParent(): void {
  new Worker(WATCH, { eval: true, workerData: process.ppid, execArgv: [] }).unref();
}
