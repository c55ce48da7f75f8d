// Runs on the emulated system. It starts the MCP server by the command that the editor copies, and prints one reply.
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { writeLauncher } from '../../../src/mcpLauncher';

const TIMEOUT_MS = 1_800_000;

async function main(extension, path, storage) {
  const cli = join(extension, 'dist/cli.js');
  const [command, ...first] = await writeLauncher({ storage, node: process.execPath, cli, platform: process.platform });
  const args = [...first, 'mcp', '--effort', 'fast', '--line-reader', 'none'];
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(new StdioClientTransport({ command, args, env: process.env }), { timeout: TIMEOUT_MS });
  try {
    // A slow system's first replies hold no page yet.
    for (let next = {}, markdown = ''; ;) {
      const call = { name: 'parse_document', arguments: { path, ...next } };
      const { isError, content } = await client.callTool(call, undefined, { timeout: TIMEOUT_MS });
      if (isError) throw new Error(content[0].text);
      const reply = JSON.parse(content[0].text.split('\n')[0]);
      markdown += content[1]?.text ?? '';
      if (!(next = reply.next)) return console.log(JSON.stringify({ outputPath: reply.outputPath, markdown }));
    }
  } finally {
    await client.close();
  }
}

void main(...process.argv.slice(2));
