// The tasks that need a large model, with a mock server in its place.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { HUNYUAN_MODEL } from '../../server/api/modelCards';
import { valuesIn } from '../../server/tasks/fields/byModel';
import { rewriteFlowchart } from '../../server/tasks/mermaid';
import { chatServer, saying } from '../support/chatServer';
import { pagefork } from '../support/cli';
import { folderWith } from '../support/files';
import { invoice } from './support';

async function task(reply, ...args) {
  const server = await chatServer(saying(reply));
  const cwd = folderWith({ 'a.pdf': invoice('A-17', '120.00'), 'b.pdf': invoice('B-2', '9.50') });
  const call = [...args, '--model', HUNYUAN_MODEL, '--server', server.url, '--line-reader', 'none', '--format', 'json'];
  const { status, stdout, stderr } = await pagefork(call, { cwd, env: { PAGEFORK_HOME: folderWith() } });
  expect(status, stderr).toBe(0);
  return { ...JSON.parse(stdout), chats: server.chats };
}

test("a model's value gets its box, and one that is not on the page is flagged", async () => {
  const reply = '```json\n{"Code": "A-17", "Buyer": "Orchard Mills"}\n```';
  const { fields } = await task(reply, 'fields', 'a.pdf', '--fields', 'Code, Buyer');
  expect(fields.Code).toMatchObject({ value: 'A-17', page: 1, reader: 'model', flags: [] });
  expect(fields.Code.box[0]).toBeCloseTo(0.22, 1);
  expect(fields.Buyer).toMatchObject({ value: 'Orchard Mills', box: null, flags: [{ code: 'invented' }] });
});

test('an answer points into each file, and a number that is in neither is flagged', async () => {
  const reply = 'They are 120.00 and 9.50, with a tip of 777. [More](https://a.org/?120)';
  const { markdown, quotes, flags, chats } = await task(reply, 'ask', 'a.pdf', 'b.pdf', '--question', 'How much?');
  expect(chats.map(({ messages }) => messages.at(-1).content.length)).toEqual([4 + 1]);
  expect(quotes).toMatchObject([
    { text: '120.00', source: 'a.pdf', page: 2 },
    { text: '9.50', source: 'b.pdf', page: 2 },
  ]);
  expect(flags).toMatchObject([{ message: expect.stringContaining('777') }]);
  expect(markdown).not.toMatch(/(?<!\\)\[More\]\(/);
});

test('a translation that changes a number is flagged', async () => {
  const { pages } = await task(
    'Zwischensumme 100.00\n\nSumme 128.00',
    'translate',
    'a.pdf',
    '--to',
    'German',
    '--pages',
    '2',
  );
  expect(pages).toMatchObject([
    {
      number: 2,
      markdown: 'Zwischensumme 100.00\n\nSumme 128.00',
      flags: [{ message: expect.stringContaining('128.00') }],
    },
  ]);
});

test('a flowchart becomes Mermaid with no action in it, and a label that is not printed is flagged', async () => {
  const reply = '```mermaid\ngraph LR\nA[Subtotal] --> B[Refund]\nclick A "javascript:alert(1)"\n```';
  const { pages } = await task(reply, 'chart', 'a.pdf', '--pages', '2', '--box', '0,0,1,1');
  const [{ markdown, flags }] = pages[0].charts;
  expect(markdown).toMatch(/^```mermaid\nflowchart LR\n.*Subtotal.*-->.*Refund.*\n```$/);
  expect(flags).toMatchObject([{ message: expect.stringContaining('Refund') }]);
});

const jumble = (...parts) =>
  fc
    .array(fc.oneof(fc.constantFrom(...parts), fc.string({ maxLength: 3 })), { maxLength: 30 })
    .map((own) => own.join(''));

test('no flowchart keeps markup, an action or a way out of its fence', () =>
  fc.assert(
    fc.property(
      jumble(
        'A',
        '[',
        ']',
        '((',
        '"',
        '-->',
        '|',
        '\n',
        ';',
        'click ',
        'subgraph ',
        'end',
        '<img src=x>',
        '```',
        '%%{',
      ),
      (body) => void expect(rewriteFlowchart(`graph TD\n${body}`)?.source ?? '').not.toMatch(/<\w|`|%%|^\s*click /m),
    ),
    { numRuns: 2000 },
  ));

test("any reply gives fields' values as text, and whole members survive a cut", () => {
  fc.assert(
    fc.property(jumble('{', '}', '"a"', ':', '"', '\\', ',', '[', ']', '12', 'null'), (reply) =>
      [...valuesIn(reply).values()].every((value) => typeof value === 'string'),
    ),
  );
  expect([...valuesIn('{"Sum": 1.50, "Day": "May", "Name": "An').values()]).toEqual(['1.50', 'May']);
});
