import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { HUNYUAN_MODEL } from '../../server/api/modelCards';
import { parseRequest, resultRequest } from '../../server/api/protocol';
import { pagefork } from '../support/cli';
import { filesIn, folderWith, makePdf, pageSaying, ROOT } from '../support/files';
import { startServer } from '../support/languageServer';

const FAST = ['--effort', 'fast', '--line-reader', 'none'];
const pdf = makePdf([pageSaying('Total: 12.50')]);

test('- reads standard input, and leaves no copy of it', () => {
  const temporary = folderWith();
  const { stdout, stderr, status } = spawnSync(
    process.execPath,
    [join(ROOT, 'dist/cli.js'), 'parse', '-', '--front-matter', ...FAST],
    {
      input: Buffer.from(pdf, 'latin1'),
      encoding: 'utf8',
      env: { ...process.env, TMPDIR: temporary, TEMP: temporary },
    },
  );
  expect([status, stderr]).toEqual([0, '']);
  expect(stdout).toBe('---\ntitle: "stdin"\nsource: "stdin"\npages: "1"\npage_count: 1\n---\n\nTotal: 12.50\n');
  expect(readdirSync(temporary)).toEqual([]);
});

test('a folder names its DOCX with advice, and a model that is not here stops no field', async () => {
  const cwd = folderWith({ 'in/a.pdf': pdf, 'in/b.docx': 'PK' });
  const env = { PAGEFORK_HOME: folderWith(), HF_HUB_CACHE: folderWith() };
  const call = ['fields', 'in', '--fields', 'Total', '--model', HUNYUAN_MODEL, '--line-reader', 'none', '--offline'];
  const { status, stdout, stderr } = await pagefork(call, { cwd, env });
  expect([status, stdout]).toEqual([0, expect.stringContaining('12.50')]);
  expect(stderr).toMatch(/Skipped in.b\.docx: .*save it as PDF\n.*without the page model: \S+ is not downloaded\.\n$/);
});

test("the editor's output folder holds the result, which leads back to its source and keeps edits", async () => {
  const root = folderWith({ 'in/a.pdf': pdf, 'other/a.pdf': pdf });
  const [path, markdown] = [join(root, 'in/a.pdf'), join(root, 'out/a.md')];
  const server = await startServer();
  const options = { effort: 'fast', lineReader: 'none' };
  const parse = (path) => server.sendRequest(parseRequest.method, { path, folder: join(root, 'out'), options });
  await parse(path);
  writeFileSync(markdown, 'Total: 12.60\n');
  await parse(path);
  expect(filesIn(root)).toEqual(['in/a.pdf', 'other/a.pdf', 'out/a.md', 'out/a.pagefork.json']);
  expect(readFileSync(markdown, 'utf8')).toBe('Total: 12.60\n');
  expect(await server.sendRequest(resultRequest.method, { path: markdown })).toMatchObject({ sourcePath: path });
  await expect(parse(join(root, 'other/a.pdf'))).rejects.toThrow('choose another output folder');
});
