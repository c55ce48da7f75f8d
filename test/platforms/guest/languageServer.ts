// Runs on the emulated system. It drives the language server as the extension does, and prints what came of it.
import { fork } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createProtocolConnection, IPCMessageReader, IPCMessageWriter } from 'vscode-languageserver-protocol/node';

async function main(extension, path) {
  const server = fork(join(extension, 'dist/server.js'), ['--node-ipc'], { execArgv: [] });
  const connection = createProtocolConnection(new IPCMessageReader(server), new IPCMessageWriter(server));
  connection.listen();
  const ask = (method, params) => connection.sendRequest(method, params);
  try {
    await ask('initialize', { processId: process.pid, rootUri: null, capabilities: {} });
    const options = { effort: 'fast', lineReader: 'none' };
    const { markdownPath } = await ask('pagefork/parse', { path, options });
    const markdown = readFileSync(markdownPath, 'utf8');
    const { sourcePath } = await ask('pagefork/result', { path: markdownPath });
    const { base64Jpeg } = await ask('pagefork/pageJpeg', { path, page: 1, longestSide: 200 });
    const region = await ask('pagefork/regionAt', { markdownPath, position: { line: 0, character: 3 } });
    const jpeg = Buffer.from(base64Jpeg, 'base64').toString('hex', 0, 2);
    console.log(
      JSON.stringify({ markdownPath, markdown, sourcePath, jpeg, region, files: readdirSync(dirname(path)) }),
    );
  } finally {
    server.kill();
  }
}

void main(...process.argv.slice(2));
