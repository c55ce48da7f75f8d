import { expect, test, vi } from 'vitest';
import { HPD_MODEL, HUNYUAN_MODEL } from '../../server/api/modelCards';
import { DEFAULT_MODEL } from '../../server/api/options';
import { offerTasks } from '../../src/tasks/offered';

const editor = vi.hoisted(() => ({ model: '', context: {} }));
vi.mock('vscode', () => ({
  Disposable: { from() {} },
  workspace: { onDidChangeConfiguration() {}, getConfiguration: () => ({ get: (key, usual) => editor[key] ?? usual }) },
}));
vi.mock('../../src/messages', () => ({}));
vi.mock('../../src/settings', () => ({ parseOptions: () => editor }));
vi.mock('../../src/ui', () => ({ setContext: (key, value) => (editor.context[key] = value) }));

test.each([
  [DEFAULT_MODEL, [true, false, false]],
  [HUNYUAN_MODEL, [true, true, true]],
  ['/a/folder/with/hpd', [false, false, false]],
  [HPD_MODEL, [false, true, true], 'http://gpu'],
])('the menus offer what %s can do: %j', async (model, [chart, translate, ask], chatServer = '') => {
  Object.assign(editor, { model, chatServer, context: {} });
  offerTasks({ isStarted: true, started: { event() {} }, ask: async () => ({ name: HPD_MODEL }) });
  await expect.poll(() => editor.context).toEqual({ 'can.chart': chart, 'can.translate': translate, 'can.ask': ask });
});
