import { join } from 'node:path';
import { expect, test } from 'vitest';
import { HPD_MODEL } from '../../../server/api/modelCards';
import { DEFAULT_OPTIONS } from '../../../server/api/options';
import { hpdOverChat } from '../../../server/models/hpd/overChat';
import { chatServer, saying } from '../../support/chatServer';
import { pagefork } from '../../support/cli';
import { tinyPicture } from '../../support/families';
import { folderWith, makePdf, pageSaying } from '../../support/files';
import { watching } from '../../support/watch';

const PAGE =
  '<BLOCK>title [100, 50, 900, 100]<CHILD>Rain<BLOCK>figure [0, 200, 500, 400]<BLOCK>text [0, 500, 1000, 600]<CHILD>It fell';
const LAYOUT = PAGE.replace(/<CHILD>[^<]*/g, '<FORK>');

async function pageOn(answer, isTruncated = false) {
  const requests = [];
  const model = hpdOverChat(async (request) => {
    requests.push(request);
    const text = (request.opening ?? '') + answer(request);
    for (let end = 1; end <= text.length; end++) request.onText(text.slice(0, end), end);
    return { text, tokens: text.length, isTruncated };
  });
  return { requests, ...(await model.open({ raster: tinyPicture(100, 200) }, DEFAULT_OPTIONS, watching())) };
}

test('regions are shown as they end, and a cut-off reply flags the last', async () => {
  const [page, monitor] = [await pageOn(() => PAGE, true), watching()];
  expect((await page.read(monitor)).blocks).toMatchObject([
    { kind: 'heading', text: 'Rain', box: [10, 10, 90, 20], flags: [] },
    { kind: 'figure' },
    { kind: 'text', text: 'It fell', flags: [{ code: 'truncated' }] },
  ]);
  expect(monitor.steps.flatMap(({ finished }) => finished?.length ?? [])).toEqual([1, 2]);
});

test('a server that does not fork is asked for one sequence from then on', async () => {
  const page = await pageOn(({ prompt }) => (prompt.includes('fork') ? LAYOUT : PAGE));
  for (let time = 0; time < 2; time++) expect((await page.read(watching())).raw).toBe(PAGE);
  expect(page.requests.map(({ prompt }) => prompt.includes('fork'))).toEqual([true, false, false]);
});

test('a box is read after its header', async () => {
  const page = await pageOn(() => '\\[ a^2 \\]<|im_end|>');
  const { blocks } = await page.readBoxes([{ kind: 'formula', box: [10, 10, 90, 20] }], watching());
  expect(blocks).toMatchObject([{ kind: 'formula', text: 'a^2', box: [10, 10, 90, 20], flags: [] }]);
  expect(page.requests[0].opening).toBe('<BLOCK>equation [100, 50, 900, 100]<CHILD>');
});

test("another model's reply is refused", async () => {
  await expect((await pageOn(() => 'This is a page.')).read(watching())).rejects.toThrow('another model');
});

test('the command line reads through a server, with the published prompt and limit', async () => {
  const text = 'The gauges are read every morning.';
  const server = await chatServer(saying(`<BLOCK>title [0, 0, 1000, 300]<CHILD>${text}`), ['other', 'HPD-Parsing']);
  const file = join(folderWith({ 'page.pdf': makePdf([pageSaying(text)]) }), 'page.pdf');
  const flags = ['--effort', 'thorough', '--line-reader', 'none', '--no-cache', '--format', 'raw'];
  const done = await pagefork(['parse', file, '--model', HPD_MODEL, '--server', server.url, ...flags]);
  expect(done).toMatchObject({ status: 0, stdout: expect.stringContaining(`<CHILD>${text}`) });
  expect(server.chats[0]).toMatchObject({ model: 'HPD-Parsing', max_tokens: 8000 });
  expect(server.chats[0].messages[1].content[1].text).toBe('document parsing with fork.');
});
