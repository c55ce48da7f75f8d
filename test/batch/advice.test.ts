// What the editor says about the server's real failures.
import { afterEach, expect, test, vi } from 'vitest';
import { english } from '../../server/api/labels';
import { cardNamed, HUNYUAN_MODEL, taskRefusal } from '../../server/api/modelCards';
import { DEFAULT_MODEL } from '../../server/api/options';
import { UNMONITORED } from '../../server/api/progress';
import { apiRoot } from '../../server/models/remote/address';
import { admit } from '../../server/models/store/admission';
import { obtainModel } from '../../server/models/store/store';
import { modelIn } from '../../server/pipeline/modelFolder';
import { Failure } from '../../server/util/failure';
import { nativeFailure } from '../../server/util/nativeFailure';
import { explain, explainNotice } from '../../src/advice';
import { folderWith } from '../support/files';
import { serve } from '../support/loopback';

afterEach(() => vi.unstubAllEnvs());

const fail = (code, message) => () => Promise.reject(new Failure(code, message));
async function refusedDownload() {
  const hub = await serve((_, response) => response.writeHead(404).end());
  return obtainModel(DEFAULT_MODEL, { endpoint: hub.url, noProxy: '127.0.0.1' }, UNMONITORED);
}

test.each([
  ['a refused download', refusedDownload, /^Check the network/, ['Download', 'Open Settings']],
  [
    'no download while offline',
    () => obtainModel(DEFAULT_MODEL, { offline: true }, UNMONITORED),
    /^Turn off/,
    ['Open Settings', 'Choose a Model'],
  ],
  [
    'a licence',
    async () => admit({ ...cardNamed(HUNYUAN_MODEL), memory: 0 }, 'auto'),
    /^Download the model/,
    ['Download', 'Choose a Model'],
  ],
  ['a folder with no model', () => modelIn(folderWith()), /^Choose another model/, ['Choose a Model']],
  [
    'a task that the model lacks',
    fail('usage', taskRefusal(cardNamed(DEFAULT_MODEL), 'ask')),
    /^Set a chat server/,
    ['Open Settings', 'Choose a Model'],
  ],
  [
    'a server with several chat models',
    fail('usage', 'the chat server gpu has several chat models, ["a","b"]; name one with --chat-model'),
    /^Choose the chat server and its model/,
    ['Open Settings'],
  ],
  ["a server's address", async () => apiRoot({ server: 'nowhere', hub: {} }), /its address/, ['Open Settings']],
  [
    'a failed self-test',
    fail('setup', 'It misreads; try --precision f32, or choose another model'),
    /^Set the precision/,
    ['Open Settings', 'Choose a Model'],
  ],
  [
    'a missing library',
    () => Promise.reject(nativeFailure('ONNX', 'no', { platform: 'win32', arch: 'x64' })),
    /^Install the Microsoft/,
    ['Open Settings'],
  ],
  ['a type that is not read', fail('input', 'presentations are not read; save it as PDF'), /^Save it as PDF\.$/, []],
  ['a full disk', fail('input', 'cannot write a.md: the disk is full; the earlier result is kept'), /^Free some/, []],
])('%s leads with what to do, and has its buttons', async (_, attempt, advice, buttons) => {
  for (const name of ['PAGEFORK_HOME', 'HF_HUB_CACHE']) vi.stubEnv(name, folderWith());
  const { code, message } = await attempt().then(expect.unreachable, (error) => error);
  const explanation = explain({ code, cause: message }, english);
  expect(explanation.advice).toMatch(advice);
  expect(explanation.remedies.map(({ title }) => title)).toEqual(buttons);
  expect(explanation.cause).not.toMatch(/ --\w|pagefork models|in a terminal/);
});

test("a lost connection shows none of the protocol's words", () => {
  const cause = 'Pending response rejected since connection got disposed';
  expect(JSON.stringify(explain({ code: 'lost', cause }, english))).not.toMatch(/Pending|disposed/);
});

test('a translated cause gives translated advice', () => {
  const fault = { code: 'input', cause: 'it is odd; save it as PDF', translated: '不支持；请另存为 PDF' };
  expect(explain(fault, english)).toMatchObject({ advice: '请另存为 PDF.', cause: '不支持' });
});

test('a notice gets buttons only if a model is missing', () => {
  expect(explainNotice('There is no line reader (HTTP 404), so text is not read.', english).remedies).toHaveLength(2);
  expect(explainNotice('a.md was found again.', english)).toEqual({ cause: 'a.md was found again.', remedies: [] });
});
