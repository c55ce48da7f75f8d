import { fork } from 'node:child_process';
import { join } from 'node:path';
import { createProtocolConnection, IPCMessageReader, IPCMessageWriter } from 'vscode-languageserver-protocol/node';

/** Starts the language server as the extension does, and prints what `work` makes of its answers. */
export async function withServer(extension, work) {
  const server = fork(join(extension, 'dist/server.js'), ['--node-ipc'], { execArgv: [] });
  const connection = createProtocolConnection(new IPCMessageReader(server), new IPCMessageWriter(server));
  connection.listen();
  const ask = (method, params) => connection.sendRequest(method, params);
  try {
    await ask('initialize', { processId: process.pid, rootUri: null, capabilities: {} });
    console.log(JSON.stringify(await work(ask)));
  } finally {
    server.kill();
  }
}
