import { join } from 'node:path';
import { expect, test } from 'vitest';
import { textDrafter } from '../../../server/decode/drafters/text';
import { DEFAULT_OPTIONS } from '../../../server/api/options';
import { fieldFinder } from '../../../server/models/hunyuan/drafts';
import { HUNYUAN_FAMILY, pageModelOf } from '../../../server/models/hunyuan/family';
import { PROMPTS } from '../../../server/models/hunyuan/prompts';
import { loadVocabulary } from '../../../server/models/reading/vocabulary';
import { tinyFolder, tinyPicture } from '../../support/families';
import { watching } from '../../support/watch';

const raster = tinyPicture(200, 100);
const hints = { lines: [], graphics: [], blocks: [{ kind: 'text', text: 'Rajn', box: [20, 10, 100, 30] }] };
const ITEMS = [
  { layout_type: 'paragraph', bbox: '(100,100),(500,300)', text: 'Rain' },
  { layout_type: 'figure', bbox: '(600,100),(900,300)' },
  { layout_type: 'table', bbox: '(100,500),(900,900)', text: '<table><tr><td>1</td></tr></table>' },
];
const BLOCKS = [
  { kind: 'text', text: 'Rain', box: [20, 10, 100, 30] },
  { kind: 'figure' },
  { kind: 'table', rows: [[{ text: '1' }]], box: [20, 50, 180, 90] },
];
const ANSWERS = {
  [PROMPTS.page]: JSON.stringify(ITEMS),
  [PROMPTS.layout]: JSON.stringify(ITEMS, ['layout_type', 'bbox']),
  [PROMPTS.text]: ITEMS[0].text,
  [PROMPTS.table]: ITEMS[2].text,
  [PROMPTS.spot]: 'Rain(100,100),(500,300)',
};

function overChat(isTruncated = false) {
  const requests = [];
  const chat = async (request) => (
    requests.push(request),
    { text: ANSWERS[request.prompt] ?? 'Yes<｜hy_Assistant｜>', tokens: 5, isTruncated }
  );
  return { model: HUNYUAN_FAMILY.overChat(chat), requests };
}

const read = async (model, decode, monitor = watching()) =>
  (await model.open({ raster, hints }, { ...DEFAULT_OPTIONS, decode }, watching())).read(monitor);

test('over a server, a page is one request, or its layout and a crop for each region', async () => {
  const { model, requests } = overChat();
  expect(await read(model, 'auto')).toMatchObject({ blocks: BLOCKS, tokens: 5 });
  expect(requests.splice(0)).toMatchObject([{ prompt: PROMPTS.page, system: '', repetitionPenalty: 1.08 }]);
  expect(await read(model, 'forked')).toMatchObject({ blocks: BLOCKS, tokens: 15, branches: 3 });
  expect(requests.map(({ pictures: [{ width, height }] }) => [width, height])).toEqual([
    [200, 100],
    [86, 26],
    [166, 46],
  ]);
  expect((await read(overChat(true).model, 'auto')).blocks.map(({ flags }) => flags.length)).toEqual([0, 0, 1]);
});

test('each task has its prompt', async () => {
  const { model, requests } = overChat();
  const perform = (modelTask, pictures = [raster]) => model.perform(modelTask, pictures, DEFAULT_OPTIONS, watching());
  expect((await perform({ task: 'spot' })).lines).toEqual([{ text: 'Rain', box: [0.1, 0.1, 0.5, 0.3] }]);
  expect(await perform({ task: 'ask', question: 'Wet?' }, [raster, raster])).toEqual({
    text: 'Yes',
    isTruncated: false,
  });
  await perform({ task: 'chart' });
  await perform({ task: 'fields', names: ['total', "buyer's name"] });
  for (const language of ['en', 'Chinese', 'French']) await perform({ task: 'translate', language });
  expect(requests[1]).toMatchObject({ prompt: 'Wet?', pictures: [raster, raster] });
  expect(requests.slice(2).map(({ prompt }) => prompt)).toEqual(
    ['Mermaid', "['total','buyer\\'s name']", '为英文。', '为中文。', '为French。'].map((part) =>
      expect.stringContaining(part),
    ),
  );
});

test("in HSD the analysis drafts the crops, the crops draft the page, and the page's closed regions are shown", async () => {
  const [drafts, shown] = [[], []];
  const ask = async ({ prompt, expected, blocksOf }, { report }) => {
    drafts.push(expected.map(({ text }) => text));
    report({ stage: 'decode', done: 1, finished: blocksOf?.(ANSWERS[prompt].slice(0, -9)) });
    return { text: ANSWERS[prompt], ending: 'complete', tokens: 5, passes: 2, branches: 1, drafters: {} };
  };
  const model = pageModelOf({ maxPrefixes: 2, takesDrafts: true, prefill: async () => ({ ask, close() {} }) });
  const reading = await read(model, 'hierarchical', { ...watching(), report: ({ finished }) => shown.push(finished) });
  expect(drafts).toEqual([['Rajn'], ['Rain']]);
  expect(reading).toMatchObject({ blocks: BLOCKS, tokens: 5, passes: 4, branches: 2 });
  expect(shown.at(-1)).toMatchObject(BLOCKS.slice(0, 2));
});

test("the text drafter proposes the open box's text, as JSON spells it", async () => {
  const vocabulary = await loadVocabulary(join(tinyFolder('hunyuan'), 'tokenizer.json'));
  const expected = [
    { text: 'Say "no"', box: [0, 0, 1, 0.2] },
    { text: 'Say "yes"', box: [0, 0.5, 1, 0.7] },
  ];
  const drafter = textDrafter(fieldFinder(vocabulary, expected, 2), vocabulary.encode);
  const after = (text) =>
    drafter.propose([1, 2, ...vocabulary.encode(text)]).map(({ tokens }) => vocabulary.decode(tokens));
  expect(after('[{"layout_type":"paragraph","bbox":"(0,500),(1000,700)","text":"')).toEqual(['Say \\"yes\\"']);
  expect(after('Say "y')).toEqual(['es"']);
});

test('over a server, each piece of the stream is reported, so that the watchdog lets it be', async () => {
  const monitor = watching();
  const chat = async ({ onText }) => {
    for (const tokens of [1, 2]) onText('', tokens);
    return { text: ANSWERS[PROMPTS.page], tokens: 2, isTruncated: false };
  };
  await read(HUNYUAN_FAMILY.overChat(chat), 'auto', monitor);
  expect(monitor.steps).toEqual([1, 2].map((done) => ({ stage: 'decode', done })));
});
