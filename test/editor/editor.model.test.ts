import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, onTestFinished, test } from 'vitest';
import { formatRecord, makeRecord } from '../../server/results/record';
import { chatServer, saying } from '../support/chatServer';
import { filesIn, folderWith, lockedPdf, makePdf, pageSaying, sample } from '../support/files';
import { proxyTo, serve } from '../support/loopback';
import { invoice } from '../tasks/support';
import { dragOnPage, soon, windowOn } from './window';
// These tests are in a file of their own, and run with this one's, so that the editor is packaged and started once.
import './keptWork';

const PARSE = 'Parse to Markdown';
const sheets = (count, name = 'Sheet') =>
  makePdf(Array.from({ length: count }, (_, at) => pageSaying(`${name} ${at + 1} of a long notice.`)));

/** Holds the pointer over some text of the Markdown. */
async function pointAt({ page, line }, text) {
  const [x, y] = await line(text).evaluate((node, wanted) => {
    const walker = document.createTreeWalker(node, NodeFilter.SHOW_TEXT);
    while (walker.nextNode() && !walker.currentNode.data.includes(wanted));
    const [range, at] = [new Range(), walker.currentNode.data.indexOf(wanted)];
    range.setStart(walker.currentNode, at);
    range.setEnd(walker.currentNode, at + wanted.length);
    const { left, top, width, height } = range.getBoundingClientRect();
    return [left + width / 2, top + height / 2];
  }, text);
  await page.mouse.move(x, y, { steps: 3 });
  return [x, y];
}

async function quickFix({ page }, title) {
  await page.keyboard.press('Control+.');
  // The list ignores a click that no movement came before.
  const row = page.locator('.action-widget .monaco-list-row', { hasText: title });
  const { x, y } = await row.boundingBox();
  await page.mouse.move(x + 40, y + 8, { steps: 4 });
  await row.click();
}

test('a scan: right-click, live update, box to source and back, a flag, a drawn box, a hand edit, a reload', async () => {
  const window = await windowOn({ 'delivery.png': readFileSync(sample('delivery.png')) });
  const {
    page,
    preview,
    folder,
    file,
    tab,
    line,
    box,
    block,
    choose,
    command,
    notification,
    source,
    read,
    regions,
    atRest,
    hasPixels,
    screenshot,
  } = window;
  await choose(file('delivery.png'), PARSE);

  await preview.locator('.block[data-state=draft]', { hasText: 'Twelve crates' }).waitFor();
  expect(read('delivery.md')).toBe('');
  const states = await preview.locator('.pages').evaluateHandle((pane) => {
    const seen = [];
    const look = () => seen.push([...pane.querySelectorAll('.region')].map(({ dataset }) => dataset.state).join());
    new MutationObserver(look).observe(pane, { childList: true, subtree: true });
    return seen;
  });
  await page.locator('.statusbar-item', { hasText: 'granite-docling-258M · CPU' }).locator('.codicon-sync').waitFor();
  await screenshot('draft');
  await soon(source).toMatch(/# Delivery Note.*within thirty days/);
  await atRest();
  expect(await states.jsonValue()).toEqual(
    expect.arrayContaining([expect.stringMatching(/^read,.*(reading|draft)$/), 'done,done,done']),
  );
  await soon(() => filesIn(folder)).toEqual(['delivery.md', 'delivery.pagefork.json', 'delivery.png']);
  await soon(hasPixels).toBe(true);

  const parsed = regions('delivery');
  const [image, drawn] = [await preview.locator('.sheet img').boundingBox(), await box('p1r2').boundingBox()];
  const corners = [
    drawn.x - image.x,
    drawn.y - image.y,
    drawn.x + drawn.width - image.x,
    drawn.y + drawn.height - image.y,
  ];
  expect(corners.map((side, at) => side / (at % 2 ? image.height : image.width))).toEqual(
    parsed[1].box.map((side) => expect.closeTo(side, 1)),
  );

  await box('p1r2').click();
  await soon(() => block('p1r2').getAttribute('class')).toContain('selected');
  await page.locator('.selected-text').first().waitFor();
  await tab('delivery.md').click();
  await page.getByText(`(${parsed[1].markdown.length} selected)`).waitFor();
  await line('Delivery Note').click();
  await soon(() => box('p1r1').getAttribute('class')).toContain('selected');

  await soon(() => box('p1r3').innerText()).toContain('uncertain');
  await pointAt(window, '1,386.50');
  await soon(() => page.locator('.monaco-hover img').evaluate((crop) => crop.naturalWidth)).toBeGreaterThan(100);
  await soon(() => box('p1r3').getAttribute('class')).toContain('hovered');
  await screenshot('hover');
  await page.keyboard.press('F8');
  await page.locator('.marker-widget', { hasText: 'is blurred' }).waitFor();
  await page.keyboard.press('Escape');
  await quickFix(window, 'Mark as checked');
  await preview.locator('.flagged').first().waitFor({ state: 'detached' });
  await soon(() => regions('delivery')[2].flags).toEqual([]);
  await page.keyboard.press('Control+z');
  await preview.locator('.region.flagged').waitFor();

  await preview.getByRole('button', { name: 'Draw a box' }).click();
  const [left, top, , bottom] = parsed[1].box;
  await dragOnPage(window, [left - 0.01, (top + bottom) / 2], [0.25, bottom + 0.01]);
  await soon(() => regions('delivery').map(({ corrected }) => corrected)).toEqual([undefined, true, undefined]);
  expect(read('delivery.md').match(/Twelve crates|under the awning/g)).toEqual(['Twelve crates', 'under the awning']);
  await preview.getByRole('button', { name: 'Undo the last correction' }).click();
  await soon(() => regions('delivery')[1]).toEqual(parsed[1]);

  await line('Delivery Note').click();
  await page.keyboard.press('End');
  await page.keyboard.type(' 42');
  await soon(() => block('p1r1').innerText()).toBe('Delivery Note 42');
  await choose(file('delivery.png'), PARSE);
  await notification('Your changes are kept').filter({ hasText: 'Delivery Note 42' }).waitFor();
  expect(read('delivery.md')).toMatch(/^#+ Delivery Note 42\n\nTwelve crates[^\n]*\n\nThe amount[^\n]*\n$/);
  expect(regions('delivery').map(({ reader }) => reader === 'user')).toEqual([true, false, false]);

  const stored = read('delivery.pagefork.json');
  await page.reload();
  await preview.locator('.region.flagged').waitFor();
  await page.locator('.squiggly-warning').waitFor();
  expect([await block('p1r1').innerText(), read('delivery.pagefork.json')]).toEqual(['Delivery Note 42', stored]);

  writeFileSync(join(folder, 'delivery.png'), readFileSync(sample('note.png')));
  await preview.getByRole('button', { name: 'Parse again' }).waitFor();
  await screenshot('changed');

  await command('File: New Untitled Text File');
  await page.locator('.tab.active', { hasText: 'Untitled' }).waitFor();
  await window.copyImage(readFileSync(sample('note.png')));
  await page.keyboard.press('Control+v');
  await soon(source).toMatch(/(?<!# )Harbour Ferry Notice The morning ferry/);
  await page.locator('.statusbar-item', { hasText: 'Reading the image' }).waitFor({ state: 'detached' });
  await page.keyboard.press('Control+z');
  await soon(source).not.toMatch(/Harbour|Reading the image/);

  await tab('delivery.md').click();
  await page.keyboard.press('Control+End');
  await page.keyboard.press('Control+v');
  await page.locator('.post-edit-widget').waitFor();
  await quickFix(window, 'Insert Text from Image');
  await soon(source).toMatch(/# Harbour Ferry Notice The morning ferry/);
  await command('Cancel All Work');
});

test("a digital PDF: a tab's menu, the other reading, copying, a moved box, the three themes", async () => {
  const window = await windowOn({ 'report.pdf': readFileSync(sample('report.pdf')) });
  const {
    page,
    preview,
    folder,
    file,
    tab,
    box,
    choose,
    command,
    source,
    read,
    regions,
    atRest,
    hasPixels,
    clipboard,
    configure,
    screenshot,
  } = window;
  await file('report.pdf').dblclick();
  await choose(tab('report.pdf'), PARSE);
  await preview.locator('.region[data-kind=table][data-state=done]').waitFor();
  await atRest();
  await soon(hasPixels).toBe(true);
  await soon(() => preview.locator('.block img').evaluate((figure) => figure.naturalWidth)).toBeGreaterThan(0);
  await soon(() => preview.locator('.block td').allInnerTexts()).toContain('Orchard');

  await choose(preview.locator('.region[data-kind=table]'), 'Copy as CSV');
  await soon(clipboard).toContain('Orchard,87,71,58');

  // No reader doubts this page, so it is given a doubt.
  const record = JSON.parse(read('report.pagefork.json'));
  const table = record.pages[0].regions.find(({ kind }) => kind === 'table');
  const start = table.markdown.indexOf('87');
  const doubt = {
    message: 'For "87", the model has "81".',
    span: { text: '87', start, end: start + 2 },
    other: { text: '81', reader: 'model' },
  };
  table.flags.push({ code: 'disagreement', ...doubt });
  writeFileSync(
    join(folder, 'report.pagefork.json'),
    formatRecord(makeRecord(record, read('report.md'), record.checksums.figures)),
  );
  await preview.locator('.region.flagged').waitFor();

  await command('View: Toggle Primary Side Bar Visibility');
  await box('p1r3').click();
  await page.mouse.move(700, 10);
  for (const [name, theme, mark] of [
    ['light', 'Light Modern', 'light'],
    ['contrast', 'Default High Contrast', 'high-contrast'],
    ['dark', 'Dark Modern', 'dark'],
  ]) {
    configure({ 'workbench.colorTheme': theme });
    await preview.locator(`body.vscode-${mark}`).waitFor();
    await screenshot(name);
  }

  await preview.getByRole('button', { name: 'Show the reading order' }).click();
  await soon(() => box('p1r3').innerText()).toContain('3');
  await tab('report.md').click();
  await page.keyboard.press('F8');
  await page.locator('.marker-widget').waitFor();
  await page.keyboard.press('Escape');
  await quickFix(window, 'Take the other reading: "81"');
  await soon(() => read('report.md')).toContain('| Orchard | 81 | 71 | 58 |');
  await preview.locator('.region.flagged').waitFor({ state: 'detached' });
  await page.keyboard.press('Control+z');
  await preview.locator('.region.flagged').waitFor();
  await soon(source).toContain('| Orchard | 87 | 71 | 58 |');

  // By the keys alone: the title's box is cut to its left half.
  const title = regions('report')[1];
  await box(title.id).focus();
  await page.keyboard.press('F2');
  for (let step = 0; step < (title.box[2] - title.box[0]) / 0.01; step++) await page.keyboard.press('Shift+ArrowLeft');
  await page.keyboard.press('Enter');
  await soon(() => regions('report')[1].markdown.length).toBeLessThan(0.7 * title.markdown.length);
  expect(title.markdown).toContain(read('report.md').split('\n')[0]);
  await preview.getByRole('button', { name: 'Undo the last correction' }).click();
  await soon(() => regions('report')[1]).toEqual(title);

  await tab('report.pdf').last().click({ button: 'middle' });
  await page.locator('iframe.webview').waitFor({ state: 'detached' });
  await tab('report.md').click();
  await page.getByRole('button', { name: 'Show Page Preview' }).click();
  await preview.locator('.region[data-kind=figure]').waitFor();
});

test('a batch is cancelled and resumed, and a file by hand goes first', async () => {
  const files = {
    'in/a.pdf': sheets(80),
    'in/deep/b.pdf': sheets(2),
    'in/empty.png': '',
    'in/locked.pdf': lockedPdf(),
    'hand.pdf': sheets(1, 'Urgent'),
  };
  const { page, palette, file, choose, read, screenshot } = await windowOn(files);
  const view = page.locator('.pane', { hasText: 'Pagefork Conversion' });
  const row = (hasText) => view.locator('.monaco-list-row', { hasText });
  const press = async (place, name) => {
    await place.hover();
    await place.getByRole('button', { name }).click();
  };
  await choose(file('in'), 'Convert Folder to Markdown');
  await row('a.pdf')
    .filter({ hasText: /left · Page/ })
    .waitFor();
  await choose(file('hand.pdf'), PARSE);
  await soon(() => read('hand.md')).toContain('Urgent 1');
  await press(view, 'Cancel Conversion');
  await row('a.pdf').filter({ hasText: 'cancelled after' }).waitFor();
  expect(read('in/a.md')).toMatch(/^Sheet 1 of[^]*<!-- Not read yet: pages \d+-80\. -->\n$/);
  expect(read('in/deep/b.md')).toBe('');
  const finished = JSON.parse(read('in/a.pagefork.json')).pages;

  await press(view, 'Resume Conversion');
  await view.getByText('2 of 4 converted · 2 failed').waitFor();
  expect(read('in/a.md').match(/\d+/g).map(Number)).toEqual(Array.from({ length: 80 }, (_, at) => at + 1));
  // With their timings, so they were not read again.
  expect(JSON.parse(read('in/a.pagefork.json')).pages.slice(0, finished.length)).toEqual(finished);
  // VS Code redraws the rows some 200 ms after the tally.
  await soon(() => row('empty.png').innerText()).toContain('the file is empty');
  await soon(() => row('locked.pdf').innerText()).toContain('the PDF needs a password');
  await screenshot('batch');

  await press(row('locked.pdf'), 'Retry');
  await palette.getByText('the PDF needs a password').first().waitFor();
  await page.keyboard.type('secret\n');
  await soon(() => read('in/locked.md')).toContain('Behind a lock');
});

test('a long file: a page range, only the pages in view, printed markup, and agents', async () => {
  const printed = '<script>alert\\(1\\)</script> [run]\\(command:workbench.action.quit\\)';
  const pages = Array.from({ length: 1000 }, (_, at) =>
    pageSaying(at === 0 ? printed : `Sheet ${at + 1} of a long notice.`),
  );
  const {
    page,
    preview,
    palette,
    folder,
    file,
    line,
    choose,
    command,
    read,
    atRest,
    hasPixels,
    clipboard,
    screenshot,
  } = await windowOn({ 'long.pdf': makePdf(pages) });
  await choose(file('long.pdf'), 'Parse Pages to Markdown');
  await palette.getByText('Which pages').first().waitFor();
  await page.keyboard.type('1-2\n');
  await preview.locator('.banner').getByText('2 of 1000 pages are parsed').waitFor();
  await soon(() => preview.locator('.block').first().innerText()).toBe(printed.replaceAll('\\', ''));

  await line('Sheet 2').click();
  await page.keyboard.press('Control+End');
  await page.keyboard.insertText(
    '\n<img src="x.png" onerror="alert(1)"> [go](command:x) <a href="command:x">on</a> ![far](https://example.invalid/a.png) $x^2$',
  );
  await preview.locator('.added .katex').waitFor();
  expect(await preview.locator('.text :is(a, img, script)').count()).toBe(0);

  await preview.getByRole('button', { name: 'Parse the rest' }).click();
  await preview.getByLabel('Go to page').fill('900');
  await page.keyboard.press('Enter');
  await soon(() => read('long.md')).toContain('Sheet 901 of');
  await soon(() => hasPixels(900)).toBe(true);
  await preview.getByRole('button', { name: 'Cancel' }).click();
  await atRest();
  expect(read('long.md')).not.toContain('Sheet 500 of');
  expect(read('long.md')).toContain('[go](command:x)');
  expect(await preview.locator('.sheet').count()).toBeLessThan(40);
  await screenshot('long');
  const currentPage = () => preview.getByLabel('Go to page').inputValue();
  expect(Number(await currentPage())).toBeLessThan(903);
  await preview.locator('.text').hover();
  await page.mouse.wheel(0, -600);
  await soon(async () => Number(await currentPage())).toBeLessThan(900);
  await line('Sheet').first().click();
  await page.keyboard.press('Control+Home');
  await soon(async () => Number(await currentPage())).toBeLessThan(4);

  const path = join(folder, 'long.pdf');
  writeFileSync(join(folder, 'call.json'), JSON.stringify({ path, pages: '500' }));
  await command('Call the Tool');
  await page.locator('.monaco-dialog-box').getByRole('button', { name: 'Yes' }).click();
  await soon(() => read('reply.json')).toContain('Sheet 500 of');
  expect(JSON.parse(JSON.parse(read('reply.json'))[0])).toMatchObject({
    outputPath: join(folder, 'long.md'),
    pages: '500',
    flags: [],
  });

  await command('Copy MCP Configuration');
  await soon(clipboard).toContain('mcpServers');
  const { env, ...server } = JSON.parse(await clipboard()).mcpServers.pagefork;
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(new StdioClientTransport({ ...server, env: { ...env, PATH: '' } }));
  onTestFinished(() => client.close());
  expect(
    (await client.callTool({ name: 'parse_document', arguments: { path, pages: '600' } })).content[1].text,
  ).toContain('Sheet 600 of');
});

test('tasks: a value is shown on its page, a folder gives a CSV, and a task that the model lacks names another', async () => {
  const files = { 'in/a.pdf': invoice('A-17', '120.00'), 'in/b.pdf': invoice('B-2', '9.50') };
  const { page, preview, palette, file, choose, notification, source, read, hasPixels, screenshot } =
    await windowOn(files);
  const row = (hasText) =>
    page.locator('.pane', { hasText: 'Pagefork Findings' }).getByRole('treeitem', { name: hasText });
  async function start(name, task) {
    await choose(file(name), 'Pagefork Tasks');
    await page.getByRole('menuitem', { name: task }).click({ delay: 150 });
  }
  await start('in', 'Extract Fields');
  await palette.getByText('Which fields?').first().waitFor();
  await page.keyboard.type('Invoice number, Total, Tip\n');
  await soon(() => read('in/fields.csv')).toMatch(
    /^\uFEFFFile,.*\r\nin.a\.pdf,A-17,120\.00,,Tip: .*\r\nin.b\.pdf,B-2,/,
  );
  await row('a.pdf').click();
  await row('120.00').click();
  const mark = await preview.locator('[data-page="2"] .finding').boundingBox();
  const sheet = await preview.locator('[data-page="2"] .sheet').boundingBox();
  expect((mark.x - sheet.x) / sheet.width).toBeCloseTo(0.6, 1);
  await soon(() => hasPixels(2)).toBe(true);
  await screenshot('fields');

  await start('b.pdf', 'Spot Text');
  await palette.getByText('Which pages').first().waitFor();
  await page.keyboard.type('1\n');
  await row('Invoice No: B-2').waitFor();
  await soon(source).toContain('"text": "Invoice No: B-2"');

  await start('b.pdf', 'Translate');
  await notification('choose tencent/HunyuanOCR').waitFor();
});

test("a shared server: the status item names it, its key is a secret, and a workspace can't choose another", async () => {
  const reply = saying('<doctag><text><loc_48><loc_160><loc_190><loc_215>The gauge is read at noon</text></doctag>');
  const [own, other] = [await chatServer(reply), await chatServer(reply)];
  const files = {
    'a.pdf': makePdf([pageSaying('The gauge is read at noon')]),
    '.vscode/settings.json': JSON.stringify({ 'pagefork.server': other.url, 'pagefork.effort': 'thorough' }),
  };
  const { page, palette, file, choose, command, read, screenshot } = await windowOn(files, {
    settings: { 'pagefork.server': own.url },
  });
  await command("Set the Server's Key");
  await palette.getByText('The key for').first().waitFor();
  await page.keyboard.type('k9\n');
  await choose(file('a.pdf'), PARSE);
  await soon(() => read('a.md')).toBe('The gauge is read at noon\n');
  await page
    .locator('.statusbar-item', { hasText: new URL(own.url).host })
    .locator('.codicon-cloud-upload')
    .waitFor();
  expect([own.requests.at(-1).authorization, own.chats.length, other.requests]).toEqual(['Bearer k9', 1, []]);
  await screenshot('server');
});

test("first use, in Restricted Mode: a draft during the download, through the editor's proxy, and no line reader", async () => {
  let refuse;
  const hub = await serve((_, response) => (refuse = () => response.writeHead(404).end()));
  const proxy = await proxyTo(hub);
  const settings = {
    'pagefork.download.mirror': hub.url,
    'http.proxy': proxy.url,
    'pagefork.lineReader': 'none',
    'security.workspace.trust.enabled': true,
  };
  const files = {
    'a.pdf': makePdf([pageSaying('Read me')]),
    'note.png': readFileSync(sample('note.png')),
    '.vscode/settings.json': '{ "pagefork.effort": "thorough", "pagefork.offline": true }',
  };
  const { page, folder, file, preview, choose, command, notification, screenshot } = await windowOn(files, {
    settings,
    home: folderWith(),
  });
  await page.locator('.statusbar-item', { hasText: 'Restricted Mode' }).waitFor();
  await choose(file('a.pdf'), PARSE);
  await preview.locator('.block[data-state=draft]', { hasText: 'Read me' }).waitFor();
  await soon(() => refuse).toBeDefined();
  writeFileSync(join(folder, '.vscode/settings.json'), '{ "pagefork.effort": "fast" }');
  refuse();
  await notification('answered HTTP 404').waitFor();
  const asked = `${hub.url}/ibm-granite/granite-docling-258M/resolve/`;
  expect(proxy.requests.filter(({ url }) => url.startsWith(asked))).toHaveLength(1);

  await command('View: Close All Editors');
  await choose(file('note.png'), PARSE);
  await notification('There is no line reader').waitFor();
  await soon(() => preview.locator('.region[title*="was not read"]').count()).toBe(3);
  await screenshot('flags');
});
