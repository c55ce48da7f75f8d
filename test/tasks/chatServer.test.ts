// Translate and Ask on the command line, with a mock in the place of a chat model's server.
import { json } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { DEFAULT_CHAT } from '../../server/api/chat';
import { DEFAULT_MODEL, DEFAULT_OPTIONS } from '../../server/api/options';
import { UNMONITORED } from '../../server/api/progress';
import { openChat } from '../../server/models/remote/chat';
import { openChatModel } from '../../server/models/remote/chatModel';
import { Connection } from '../../server/models/remote/connection';
import { answerFrom } from '../../server/tasks/chat/ask';
import { withinContext } from '../../server/tasks/chat/speaker';
import { chatServer, saying } from '../support/chatServer';
import { pagefork } from '../support/cli';
import { folderWith } from '../support/files';
import { serve } from '../support/loopback';
import { invoice } from './support';

const promptOf = ({ messages }) => messages.at(-1).content;
const open = ({ url }, chat = {}) =>
  openChatModel({ ...DEFAULT_CHAT, server: url, ...chat }, DEFAULT_OPTIONS, DEFAULT_MODEL, UNMONITORED);

async function task(args, env = {}) {
  const cwd = folderWith({ 'a.pdf': invoice('A-17', '120.00'), 'b7.pdf': invoice('B-2', '9.50') });
  const call = [...args, '--line-reader', 'none', '--format', 'json'];
  const { status, stdout, stderr } = await pagefork(call, { cwd, env: { PAGEFORK_HOME: folderWith(), ...env } });
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

test("an answer points at its words in each file, a number in neither is flagged, and the other server's key is not sent", async () => {
  const reply = '<think>Maybe 555.</think>It is 120.00, and 9.50 in b7.pdf, with a tip of 777. [More](https://a.org/)';
  const server = await chatServer(saying(reply));
  const { markdown, quotes, flags } = await task(
    ['ask', 'a.pdf', 'b7.pdf', '--question', 'How much?', '--chat-server', server.url],
    { PAGEFORK_SERVER_KEY: 'pages', PAGEFORK_CHAT_KEY: 'chat' },
  );
  expect(server.chats.map(promptOf)).toEqual([expect.stringMatching(/a\.pdf[^]*120\.00[^]*b7\.pdf[^]*How much\?/)]);
  expect(server.requests.map(({ authorization }) => authorization)).toEqual(['Bearer chat', 'Bearer chat']);
  expect(quotes).toMatchObject([
    { text: '120.00', source: 'a.pdf', page: 2 },
    { text: '9.50', source: 'b7.pdf', page: 2 },
  ]);
  expect(quotes[0].box.slice(0, 2)).toEqual([expect.closeTo(0.6, 1), expect.closeTo(0.43, 1)]);
  expect(flags).toMatchObject([{ code: 'invented', message: expect.stringMatching(/^"777" is/) }]);
  expect(markdown).not.toMatch(/555|(?<!\\)\[More\]\(/);
});

test('--server may name the chat server too, and a model that fails its test gets each page flagged', async () => {
  const server = await chatServer((response, body) =>
    saying(promptOf(body).split('\n').at(-1).replace('Subtotal', 'Zwischensumme'))(response),
  );
  const { pages } = await task(['translate', 'a.pdf', '--to', 'German', '--pages', '2', '--server', server.url]);
  expect(pages).toMatchObject([{ number: 2, markdown: expect.stringMatching(/Zwischensumme[^]*120\.00/) }]);
  expect(pages[0].flags).toEqual([{ code: 'uncertain', message: expect.stringContaining('failed a test of German') }]);
  expect(promptOf(server.chats[0])).toContain('German');
});

test.each([
  [['granite-docling-258m.gguf', 'qwen'], '', 'qwen'],
  [['llama:latest', 'llama:70b'], 'llama', 'llama:latest'],
  [['qwen', 'llama'], '', /several chat models.*"qwen","llama".*--chat-model/],
  [['qwen'], 'llama', /no chat model llama; it has: \["qwen"\]/],
  [[DEFAULT_MODEL], '', /has no chat model/],
])('among %j, the name %j gives %s', async (models, model, outcome) => {
  const server = await chatServer(saying('Yes'), models);
  const said = open(server, { model }).then((chat) => chat.say('Well?', 9, UNMONITORED));
  expect(await said.then(() => server.chats[0].model, String)).toMatch(outcome);
});

test('a model that spends its tokens on thought gets more', async () => {
  const answer = (response, body) => (body.max_tokens < 100 ? saying('', 'length') : saying('Yes<|im_end|>'))(response);
  const chat = await open(await chatServer(answer));
  expect(await chat.say('Well?', 9, UNMONITORED)).toEqual({ text: 'Yes', isTruncated: false });
});

test.each([
  ['names', { id: 'm', meta: { n_ctx: 1024 } }, 0],
  ['does not name', { id: 'm' }, 2],
])('all of a long document is read by a server that %s its context', async (_, model, refusals) => {
  const rows = Array.from({ length: 300 }, (_, at) => `| Gauge ${at} | ${at === 222 ? 'stolen' : 'sound'} |`);
  const markdown = `| Name | State |\n| --- | --- |\n${rows.join('\n')}\n\nThe keeper is Ada.`;
  const taken = [];
  const server = await chatServer(
    (response, body) => {
      const prompt = promptOf(body);
      if (prompt.length / 2.5 + body.max_tokens > 1024)
        return response.writeHead(400).end('{"error":{"message":"request exceeds the available context size"}}');
      taken.push(prompt);
      const found = /Gauge \d+ . stolen/.exec(prompt)?.[0] ?? 'NONE';
      saying(prompt.includes('reply NONE') ? found : `${found}, ${/Ada/.exec(prompt)}`)(response);
    },
    [model],
  );
  const { text } = await withinContext(
    await open(server),
    UNMONITORED.signal,
    () => UNMONITORED.report,
    (speaker) => answerFrom([{ markdown }], 'What is missing, and who is the keeper?', speaker),
  );
  expect([text, server.chats.length - taken.length]).toEqual(['Gauge 222 | stolen, Ada', refusals]);
  for (const row of rows) expect(taken.some((prompt) => prompt.includes(row) && prompt.includes('| Name'))).toBe(true);
});

test('Ollama is asked through its own API, which takes the penalty and the context', async () => {
  const bodies = [];
  const server = await serve(async (request, response) => {
    if (request.url === '/v1/models') return response.end('{"data":[{"id":"m:latest","owned_by":"library"}]}');
    if (request.url === '/api/version') return response.end('{"version":"0.24.0"}');
    bodies.push([request.url, await json(request)]);
    response.write('{"message":{"content":"Gr"},"done":false}\n{"message":{"con');
    response.end('tent":"üße"},"done":false}\n{"done":true,"done_reason":"length","eval_count":7}\n');
  });
  const connection = new Connection({ ...DEFAULT_OPTIONS, server: server.url });
  const read = await openChat(connection, 'maker/Reader', async () => Buffer.from('png'), UNMONITORED);
  const request = { pictures: [{}], prompt: 'Read.', maxTokens: 50, repetitionPenalty: 1.08 };
  expect(await read(request, UNMONITORED)).toEqual({ text: 'Grüße', tokens: 7, isTruncated: true });
  await (await open(server, { context: 2000 })).say('Well?', 9, UNMONITORED);
  expect(bodies).toMatchObject([
    ['/api/chat', { messages: [{ images: ['cG5n'] }], options: { repeat_penalty: 1.08, num_predict: 50 } }],
    ['/api/chat', { truncate: false, options: { repeat_penalty: 1, num_ctx: 2000 } }],
  ]);
});
