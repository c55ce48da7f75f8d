import { expect, test } from 'vitest';
import { JobQueue } from '../../server/pipeline/jobQueue';
import { watching } from '../support/watch';

async function job(queue, rank, pages, onPage, watch = watching()) {
  const ticket = queue.enter(rank);
  try {
    for (const page of pages) await ticket.turn(watch, async () => onPage(page));
  } finally {
    ticket.leave();
  }
}

test("a file by hand goes between a batch's pages, and a correction between its own", async () => {
  const [queue, order, later] = [new JobQueue(), [], []];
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
  const [queue, controller] = [new JobQueue(), new AbortController()];
  void job(queue, 'batch', [1], () => new Promise(() => {}));
  const waiting = job(queue, 'batch', [1], () => {}, { signal: controller.signal, report: () => {} });
  controller.abort(new Error('enough'));
  await expect(waiting).rejects.toThrow('enough');
});
