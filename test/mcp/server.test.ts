import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, onTestFinished, test } from 'vitest';
import { folderWith, lockedPdf, makePdf, pageSaying, ROOT, sample } from '../support/files';

async function connect(files) {
  const folder = folderWith(files);
  const client = new Client({ name: 'test', version: '1' });
  const args = [join(ROOT, 'dist/cli.js'), 'mcp', '--effort', 'fast', '--line-reader', 'none'];
  await client.connect(new StdioClientTransport({ command: process.execPath, args }));
  onTestFinished(() => client.close());
  async function call(name, rest) {
    const { isError, content } = await client.callTool({
      name: 'parse_document',
      arguments: { path: join(folder, name), ...rest },
    });
    return isError
      ? { error: content[0].text }
      : { ...JSON.parse(content[0].text.split('\n')[0]), markdown: content[1]?.text ?? '' };
  }
  return { client, folder, call };
}

test('an agent that follows "next" gets each page once, in capped replies, while the job goes on', async () => {
  const pages = Array.from({ length: 12 }, (_, at) =>
    pageSaying(`Sheet ${at + 1} of a notice${at === 4 ? ' that runs on'.repeat(5) : ''}.`),
  );
  const { call, folder, client } = await connect({ 'a.pdf': makePdf(pages) });
  expect((await client.listTools()).tools[0].inputSchema.properties.pages.description).toContain('2,5-7');

  let reply = await call('a.pdf', { pages: '2-11', waitSeconds: 0 });
  expect(reply).toMatchObject({ markdown: '', next: { pages: '2-11' }, outputPath: join(folder, 'a.md') });
  const parts = [];
  while (reply.next) parts.push((reply = await call('a.pdf', { ...reply.next, maxCharacters: 100 })).markdown);
  expect(Math.max(...parts.map(({ length }) => length))).toBe(100);
  const text = parts.join('').replace(/<!-- page \d+ -->\n\n/g, '');
  expect(readFileSync(reply.outputPath, 'utf8')).toBe(`${text}<!-- Not read yet: pages 1,12. -->\n`);
  expect(
    parts
      .join('')
      .match(/(?<=Sheet )\d+/g)
      .join(),
  ).toBe('2,3,4,5,6,7,8,9,10,11');
});

test('flags come with the text, and each fault says what is wrong', async () => {
  const { call } = await connect({
    'note.png': readFileSync(sample('note.png')),
    'locked.pdf': lockedPdf(),
    'empty.pdf': '',
  });
  expect((await call('note.png')).flags[0]).toMatchObject({ page: 1, regionId: 'p1r1', code: 'omitted' });
  expect((await call('locked.pdf')).error).toContain('needs a password; ask the user');
  expect((await call('locked.pdf', { password: 'secret' })).markdown).toContain('Behind a lock');
  expect((await call('empty.pdf')).error).toContain('the file is empty');
  expect((await call('note.png', { pages: '3' })).error).toContain('there is no page 3');
  expect((await call('', { path: 'note.png' })).error).toContain('absolute path');
});

test('an encrypted PDF leaves no copy unless "save" asks for one, and its pages in memory need the password too', async () => {
  const { call, folder } = await connect({ 'locked.pdf': lockedPdf() });
  expect(await call('locked.pdf', { password: 'secret' })).toMatchObject({
    markdown: expect.stringContaining('Behind a lock'),
    notices: [expect.stringContaining('no decrypted copy')],
  });
  expect(readdirSync(folder)).toEqual(['locked.pdf']);
  for (const save of [undefined, false])
    expect((await call('locked.pdf', { save })).error).toContain('needs a password');
  const { outputPath } = await call('locked.pdf', { password: 'secret', save: true });
  expect(readFileSync(outputPath, 'utf8')).toBe('Behind a lock\n');
});
