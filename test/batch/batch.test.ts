import { expect, test, vi } from 'vitest';
import { Batch } from '../../src/batch/batch';

vi.mock('vscode', () => ({
  EventEmitter: class {
    fire = vi.fn();
  },
  CancellationTokenSource: class {
    token = { isCancelled: false };
    cancel = () => (this.token.isCancelled = true);
  },
}));
vi.mock('../../src/messages', () => ({
  failureCode: ({ code }) => code,
  showNotices() {},
  isCancel: () => false,
  explanationOf: ({ message }) => ({ cause: message }),
  wordingOf: ({ cause }) => cause,
}));
vi.mock('../../src/settings', () => ({ parseOptions: () => ({}) }));

const files = (...paths) => paths.map((path) => ({ path }));

test('the next file starts at the last page of the one before, and a cancel reaches both', async () => {
  const jobs = [];
  const server = {
    log: { info() {} },
    work: (_, params, watching) => new Promise((resolve) => jobs.push({ ...watching, resolve })),
  };
  const batch = new Batch(server, { known: async () => undefined }, { get: () => [], update() {} });
  const states = () => batch.items.map(({ state }) => state).join(' ');
  const reach = (index) =>
    jobs[0].onProgress({ step: { stage: 'render' }, page: { number: index + 1, index, count: 2 } });
  batch.add(files('a', 'b', 'c'));
  await expect.poll(() => jobs.length).toBe(1);
  reach(0);
  expect(states()).toBe('running waiting waiting');
  reach(1);
  reach(1);
  expect(states()).toBe('running running waiting');

  await expect.poll(() => jobs.length).toBe(2);
  batch.cancel();
  for (const { token, resolve } of jobs) resolve({ failures: [], cancelled: token.isCancelled });
  await expect.poll(states).toBe('cancelled cancelled cancelled');
  expect(batch.finished.fire).toHaveBeenCalledOnce();
});

test("with no model, each scan fails with its cause, the other files go on, and the model's terms are shown once", async () => {
  let shown = 0;
  const server = {
    log: { info() {}, error() {} },
    async work(_, { path }, { answerTerms }) {
      if (!path.startsWith('scan')) return { markdownPath: `${path}.md`, failures: [] };
      await answerTerms(async () => (shown++, false));
      throw Object.assign(new Error('page 1 needs the model'), { code: 'setup' });
    },
  };
  const batch = new Batch(server, { known: async () => undefined }, { get: () => [], update() {} });
  batch.add(files('scan1', 'digital1', 'scan2', 'digital2'));
  const outcomes = () => batch.items.map(({ state, cause }) => cause ?? state);
  await expect.poll(outcomes).toEqual(['page 1 needs the model', 'done', 'page 1 needs the model', 'done']);
  expect(shown).toBe(1);

  batch.followRenames([{ from: 'scan1', to: 'digital0' }]);
  batch.retry();
  await expect.poll(outcomes).toEqual(['done', 'done', 'page 1 needs the model', 'done']);
  expect(shown).toBe(2);
});

test('after a reload only the interrupted files resume, and a parse by hand updates its row', async () => {
  const asked = [];
  const server = { log: { info() {} }, work: async (_, params) => (asked.push(params), { failures: [] }) };
  const stored = [
    { path: 'a', state: 'done' },
    { path: 'b', state: 'running', folder: 'out' },
    { path: 'c', state: 'failed', cause: 'locked' },
  ];
  const batch = new Batch(server, { known: async () => undefined }, { get: () => stored, update() {} });
  batch.resume(batch.interrupted);
  await expect.poll(() => batch.finished.fire.mock.lastCall?.[0]).toMatchObject([{ path: 'b', state: 'done' }]);
  expect(asked).toMatchObject([{ path: 'b', folder: 'out' }]);
  batch.noteParsed('c', { pages: 2, failures: [] });
  expect(batch.items[2]).toMatchObject({ state: 'done', cause: undefined, result: { pages: 2 } });
});
