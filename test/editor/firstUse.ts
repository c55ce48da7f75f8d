import { expect, test } from 'vitest';
import { folderWith, makePdf, pageSaying } from '../support/files';
import { proxyTo, serve } from '../support/loopback';
import { soon, windowOn } from './window';

test("in Restricted Mode, a draft shows while the model downloads through the editor's proxy", async () => {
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
    '.vscode/settings.json': '{ "pagefork.effort": "thorough", "pagefork.offline": true }',
  };
  const { page, file, preview, choose, notification } = await windowOn(files, { settings, home: folderWith() });
  await page.locator('.statusbar-item', { hasText: 'Restricted Mode' }).waitFor();
  await choose(file('a.pdf'), 'Parse to Markdown');
  await preview.locator('.region[data-state=draft][aria-label*="Read me"]').waitFor();
  await soon(() => refuse).toBeDefined();
  refuse();
  await notification('answered HTTP 404').waitFor();
  const asked = `${hub.url}/ibm-granite/granite-docling-258M/resolve/`;
  expect(proxy.requests.filter(({ url }) => url.startsWith(asked))).toHaveLength(1);
});
