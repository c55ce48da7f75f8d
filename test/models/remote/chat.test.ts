import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cancelled } from '../../../server/util/failure';
import { graniteOverChat, splitText } from '../../../server/models/granite/overChat';
import { apiRoot } from '../../../server/models/remote/address';
import { openChat } from '../../../server/models/remote/chat';
import { Connection } from '../../../server/models/remote/connection';
import { chatServer, event, piece, saying } from '../../support/chatServer';
import { serve } from '../../support/loopback';
import { watching } from '../../support/watch';

const PATIENCE = { silence: 60_000, firstPause: 2, longestPause: 5000 };
const ASKED = { pictures: [{}], prompt: 'Read.', maxTokens: 50 };

function connect({ url }, options = {}, patience = {}) {
  const own = { server: url, serverConcurrency: 2, hub: {}, ...options };
  const connection = new Connection(own, { ...PATIENCE, ...patience });
  return openChat(connection, 'maker/Reader-1B', async () => Buffer.from('png'), watching());
}
const ask = async (server, ...rest) => (await connect(server, ...rest))(ASKED, watching());
const refusing =
  (status, headers = {}, message = 'No.') =>
  (response) =>
    response.writeHead(status, headers).end(JSON.stringify({ error: { message } }));

test.each([
  ['http://gpu:8000', 'http://gpu:8000/v1/'],
  ['https://gpu/team/v1/', 'https://gpu/team/v1/'],
  ['http://gpu/v1/chat/completions', 'http://gpu/v1/'],
])('%s is asked under %s', (server, root) => expect(apiRoot({ server, hub: {} }).href).toBe(root));

test.each([
  ['gpu:8000', {}, /http or https/],
  ['http://me:secret@gpu', {}, /^(?!.*secret).*use a key/],
  ['http://gpu', { offline: true }, /offline/],
])('%s is refused', (server, hub, cause) => expect(() => apiRoot({ server, hub })).toThrow(cause));

test("a request has the key, the picture and both servers' fields, and its reply streams", async () => {
  const server = await chatServer(saying('Grüße, 世界 and more'), ['other', '/models/reader-1b.gguf']);
  const seen = [];
  const request = { ...ASKED, system: '', repetitionPenalty: 1.08, onText: (text) => seen.push(text) };
  const reply = await (await connect(server, { serverKey: 'k1' }))(request, watching());
  expect(reply).toEqual({ text: 'Grüße, 世界 and more', tokens: 42, isTruncated: false });
  expect(seen[0]).toBe('Grüße, ');
  expect(server.requests.map(({ url, authorization }) => [url, authorization])).toEqual([
    ['/v1/models', 'Bearer k1'],
    ['/v1/chat/completions', 'Bearer k1'],
  ]);
  const picture = { type: 'image_url', image_url: { url: 'data:image/png;base64,cG5n' } };
  expect(server.chats[0]).toMatchObject({
    model: '/models/reader-1b.gguf',
    messages: [
      { role: 'system', content: '' },
      { role: 'user', content: [picture, { type: 'text', text: 'Read.' }] },
    ],
    temperature: 0,
    max_tokens: 50,
    skip_special_tokens: false,
    repetition_penalty: 1.08,
    repeat_penalty: 1.08,
  });
});

test.each(['<a>b', 'b'])('an opening stands once in the reply, when the server says %s', async (said) => {
  const chat = await connect(await chatServer(saying(said)));
  expect((await chat({ ...ASKED, opening: '<a>' }, watching())).text).toBe('<a>b');
});

test('no more requests are open than was set', async () => {
  const open = { now: 0, most: 0 };
  const server = await chatServer((response) => {
    open.most = Math.max(open.most, ++open.now);
    setTimeout(() => saying(`${open.now--}`)(response), 60);
  });
  const chat = await connect(server);
  await Promise.all(Array.from({ length: 7 }, () => chat(ASKED, watching())));
  expect([open.most, server.chats.length]).toEqual([2, 7]);
});

test('faults that pass are tried again, and no sooner than Retry-After', async () => {
  const answers = [
    refusing(429, { 'retry-after': '1' }),
    refusing(503),
    (response) => response.write(piece('Half'), () => response.destroy()),
    (response) => response.end(piece('Half') + event({ error: { message: 'Out of memory' } })),
    saying('', 'abort'),
    saying('Whole'),
  ];
  const server = await chatServer((response, _, number) => answers[number - 1](response));
  expect(await ask(server)).toMatchObject({ text: 'Whole', isTruncated: false });
  expect(server.chats[1].at - server.chats[0].at).toBeGreaterThan(990);
});

test.each([
  ['at its limit', saying('Half', 'length')],
  ['by the server on every try', saying('Half', 'abort')],
  ['on every try', (response) => response.end(piece('Half'))],
])('a reply that is cut off %s is kept as truncated', async (_, answer) =>
  expect(await ask(await chatServer(answer))).toMatchObject({ text: 'Half', isTruncated: true }),
);

test.each([
  [refusing(401), 1, 'setup', /401: No\.; set its key/],
  [refusing(400, {}, 'Too\nlong\u001b'), 1, 'input', /refused it; it answered 400: Too long$/],
  [(response) => response.end(event({ error: { message: 'Bad picture', code: 400 } })), 1, 'input', /400: Bad picture/],
  [saying('', 'abort'), 6, 'setup', /gave the request up/],
  [saying('', 'length'), 1, 'input', /cut off before its first word/],
  [refusing(307, { location: '/elsewhere' }), 1, 'setup', /307/],
  [refusing(503), 6, 'setup', /can't be used: it answered 503/],
  [refusing(429, { 'retry-after': new Date(Date.now() + 36e5).toUTCString() }), 1, 'setup', /a wait of 3\d{3} s/],
])('refusal %# names its cause', async (answer, tries, code, message) => {
  const server = await chatServer(answer);
  await expect(ask(server)).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
  expect(server.chats).toHaveLength(tries);
});

test('a silent server is timed out twice, and then given up', async () => {
  const server = await chatServer(() => {});
  await expect(ask(server, {}, { silence: 1000 })).rejects.toThrow(/silent for 1 s/);
  expect(server.chats).toHaveLength(2);
});

test('a server that lacks the model, or is of another sort, is named as such', async () => {
  await expect(connect(await chatServer(saying(''), ['a', 'b']))).rejects.toThrow(/not have maker.Reader-1B.*"a","b"/);
  await expect(connect(await serve((_, response) => response.end('<html>')))).rejects.toThrow(/OpenAI-compatible/);
});

test('an Ollama with no models is told so', async () => {
  const ollama = await serve((_, response) => response.end('{"object":"list","data":null}'));
  await expect(connect(ollama)).rejects.toThrow('does not have maker/Reader-1B; it has: []');
});

test.each([
  [100, [50]],
  [60, [50, undefined]],
  [50, [undefined]],
])('a prompt of 20 tokens is answered in a context of %i', async (context, limits) => {
  const tooLong = refusing(400, {}, `This model's maximum context length is ${context} tokens.`);
  const answer = (response, body) => (20 + body.max_tokens > context ? tooLong : saying('Whole'))(response);
  const server = await chatServer(answer, [{ id: 'served', max_model_len: context }]);
  expect((await ask(server)).text).toBe('Whole');
  expect(server.chats.map(({ max_tokens }) => max_tokens)).toEqual(limits);
});

test("another model's end-of-text token is no DocTag, and alone it is a blank page", async () => {
  const raster = { width: 8, height: 8, pixels: new Uint8Array(192) };
  const read = async (text) => {
    const model = graniteOverChat(async () => ({ text, tokens: 1, isTruncated: false }));
    return (await model.open({ raster, hints: { lines: [] } })).read(watching());
  };
  await expect(read('A letter.<|end_of_text|>')).rejects.toThrow('does it run another model?');
  expect((await read('<|end_of_text|>')).blocks).toEqual([]);
});

test('a cancel closes the stream, so that the server stops', async () => {
  const controller = new AbortController();
  let isClosed = false;
  const server = await chatServer((response) => response.on('close', () => (isClosed = true)).write(piece('Go')));
  const request = { ...ASKED, onText: () => controller.abort(cancelled()) };
  await expect((await connect(server))(request, watching(controller.signal))).rejects.toThrow('cancelled');
  await expect.poll(() => isClosed).toBe(true);
  expect(server.chats).toHaveLength(1);
});

test('DocTags as text part at their tags, and lose nothing', () => {
  const tag = fc.constantFrom('<text>', '</text>', '<fcel>', '<nl>', '<section_header_level_2>', '<key_');
  const text = fc.array(fc.constantFrom('a', ' ', '<loc_3>', '<b>', '<', '\n')).map((parts) => parts.join(''));
  fc.assert(
    fc.property(text, fc.array(fc.record({ tag, text })), (first, pieces) => {
      const whole = first + pieces.map((own) => own.tag + own.text).join('');
      expect(splitText(whole)).toEqual([{ tag: '', text: first }, ...pieces]);
    }),
  );
});
