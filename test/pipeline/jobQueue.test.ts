import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { JobQueue } from '../../server/pipeline/jobQueue';
import { watching } from '../support/watch';

const queueOf = (pages, isMemoryShort = () => false) => new JobQueue({ pagesInFlight: () => pages, isMemoryShort });

async function job(queue, rank, pages, onPage, monitor = watching()) {
  const ticket = queue.enter(rank);
  try {
    for (const page of pages) await ticket.withPermit(monitor, async () => onPage(page));
  } finally {
    ticket.leave();
  }
}

test("a file by hand goes between a batch's pages, and a correction between its own", async () => {
  const [queue, order, later] = [queueOf(3), [], []];
  const onPage = (page) => {
    order.push(page);
    if (page === 'a1') later.push(job(queue, 'hand', ['h1', 'h2'], onPage));
    if (page === 'h1') later.push(job(queue, 'correction', ['c'], onPage));
  };
  await Promise.all([job(queue, 'batch', ['a1', 'a2'], onPage), job(queue, 'batch', ['b1'], onPage)]);
  await Promise.all(later);
  expect([order.join(), queue.isEmpty]).toEqual(['a1,h1,c,h2,a2,b1', true]);
});

test('a job that is cancelled while it waits leaves at once', async () => {
  const [queue, controller] = [queueOf(3), new AbortController()];
  void job(queue, 'batch', [1], () => new Promise(() => {}));
  const waiting = job(queue, 'batch', [1], () => {}, { signal: controller.signal, report: () => {} });
  controller.abort(new Error('enough'));
  await expect(waiting).rejects.toThrow('enough');
});

/** Pages that go on to the model, and stay there until `end` is called with their name. */
function pagesIn(queue) {
  const [stages, endings] = [{}, {}];
  const start = (rank, names, model = 'one') => {
    const ticket = queue.enter(rank);
    const read = (name) =>
      ticket.withPermit(watching(), async (permit) => {
        stages[name] = 'analysed';
        await permit.enterModel(model);
        stages[name] = 'model';
        await new Promise((resolve) => (endings[name] = resolve));
        delete stages[name];
      });
    void Promise.all(names.map(read)).then(ticket.leave);
  };
  const after = async (name) => (endings[name]?.(), await setImmediate(), { ...stages });
  return { start, after };
}

test("a batch's pages share the model, across files, while the next is analysed", async () => {
  const { start, after } = pagesIn(queueOf(3));
  start('batch', ['a1']);
  start('batch', ['b1', 'b2', 'b3']);
  expect(await after()).toEqual({ a1: 'model', b1: 'model', b2: 'analysed' });
  expect(await after('a1')).toEqual({ b1: 'model', b2: 'model', b3: 'analysed' });
});

test('a file by hand gets the model to itself before the batch goes on, and a correction slips in', async () => {
  const { start, after } = pagesIn(queueOf(2));
  start('batch', ['a1', 'a2']);
  await after();
  start('hand', ['h']);
  start('correction', ['c']);
  expect(await after()).toEqual({ a1: 'model', a2: 'analysed', h: 'analysed', c: 'model' });
  await after('c');
  expect(await after('a1')).toEqual({ a2: 'analysed', h: 'model' });
});

test("a batch's page does not join a file by hand", async () => {
  const { start, after } = pagesIn(queueOf(3));
  start('hand', ['h']);
  start('batch', ['a']);
  expect(await after()).toEqual({ h: 'model', a: 'analysed' });
});

test.each([
  ['memory is short', () => true, 'one'],
  ['it needs another model', () => false, 'other'],
])('the newest page waits while %s', async (_, isMemoryShort, model) => {
  const { start, after } = pagesIn(queueOf(3, isMemoryShort));
  start('batch', ['old']);
  start('batch', ['new'], model);
  expect(await after()).toEqual({ old: 'model', new: 'analysed' });
  expect(await after('old')).toEqual({ new: 'model' });
});

test('pages go to a server side by side though memory is short', async () => {
  const ticket = queueOf(2, () => true).enter('batch', 3);
  let inModel = 0;
  const stay = async (permit) => {
    await permit.enterModel('served');
    inModel++;
    await new Promise(() => {});
  };
  for (let page = 0; page < 4; page++) void ticket.withPermit(watching(), stay);
  await setImmediate();
  expect(inModel).toBe(3);
});
