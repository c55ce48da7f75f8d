// The extension's side of choosing a model, with VS Code's dialogs mocked, on the real language server.
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import * as vscode from 'vscode';
import { HUNYUAN_MODEL } from '../../server/api/modelCards';
import { parseRequest } from '../../server/api/protocol';
import { registerModelPicker } from '../../src/modelPicker';
import { Server } from '../../src/server';
import { folderWith, makePdf, pageSaying } from '../support/files';
import { startServer } from '../support/languageServer';
import { serve } from '../support/loopback';

const settings = vi.hoisted(() => new Map());
vi.mock('vscode-languageclient/node', () => import('vscode-languageserver-protocol'));
vi.mock('vscode', async () => ({
  l10n: { t: (await import('../../server/api/labels')).english },
  EventEmitter: class {},
  CancellationTokenSource: class {},
  ConfigurationTarget: {},
  commands: { registerCommand: (_, work) => work },
  window: {
    createOutputChannel() {},
    showQuickPick: vi.fn(),
    showWarningMessage: vi.fn(),
    showInformationMessage: async () => {},
  },
  workspace: {
    onDidChangeConfiguration() {},
    getConfiguration: () => ({ get: (name) => settings.get(name), update: (name, value) => settings.set(name, value) }),
  },
}));

let hub, server;
beforeEach(async () => {
  hub = await serve((_, response) => response.writeHead(404).end());
  settings.clear();
  settings.set('download.mirror', hub.url).set('noProxy', ['127.0.0.1']);
  vi.stubEnv('PAGEFORK_HOME', folderWith());
  vi.stubEnv('HF_HUB_CACHE', folderWith());
  const connection = await startServer();
  server = new Server({ asAbsolutePath: String, subscriptions: [] });
  server.ask = (type, params) => connection.sendRequest(type.method, params);
});
afterEach(() => vi.unstubAllEnvs());

test('the picker describes each model, and takes HunyuanOCR only after a yes', async () => {
  const choose = registerModelPicker(server);
  vscode.window.showQuickPick.mockImplementation((items) => items.find(({ label }) => label.includes('Hunyuan')));
  await choose();
  const [current, hpd] = vscode.window.showQuickPick.mock.lastCall[0];
  expect(current).toMatchObject({ label: '$(check) Granite-Docling', description: '522 MB · Apache-2.0' });
  expect(hpd.description).toMatch(/^not run on its published weights · about \d+ MB · Apache-2.0$/);
  expect(hpd.detail).toMatch(/GB of memory · Latin, Han · [\d.]+ megapixels · parse/);
  expect(vscode.window.showWarningMessage.mock.lastCall[1]).toEqual({
    modal: true,
    detail: expect.stringContaining('South Korea'),
  });
  expect(settings.get('model')).toBeUndefined();

  vscode.window.showWarningMessage.mockResolvedValueOnce('Accept');
  await choose();
  expect([settings.get('model'), hub.requests]).toEqual([HUNYUAN_MODEL, []]);
});

test('a setting that names HunyuanOCR reaches the hub only after a yes', async () => {
  settings.set('model', HUNYUAN_MODEL).set('lineReader', 'none');
  const path = join(folderWith({ 'a.pdf': makePdf([pageSaying('Tickets are sold here.')]) }), 'a.pdf');
  const parse = () => server.work(parseRequest, { path, options: { effort: 'thorough' } });
  await expect(parse()).rejects.toThrow('accepted its licence');
  expect(hub.requests).toEqual([]);

  vscode.window.showWarningMessage.mockResolvedValueOnce('Accept');
  await expect(parse()).rejects.toThrow('answered HTTP 404');
});
