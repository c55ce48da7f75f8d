// A model this small translates badly and often disobeys, which is what the checks must withstand.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { convertSmolLm, SMOL_LM } from '../../scripts/gguf/smolLm';
import { UNMONITORED } from '../../server/api/progress';
import { pullModel } from '../../server/models/store/store';
import { pagefork } from '../support/cli';
import { folderWith, makePdf, pageSaying } from '../support/files';
import { llamaServer } from '../support/llamaServer';
import { pdfWith, table, text } from '../support/typed';

const SENTENCE = 'The house is big.';
const TOWNS = 'Alden Birch Corby Dunmore Elton Farley Goring Hythe Ilford Jarrow Kendal Lydd'.split(' ');
const sheet = (town) =>
  pageSaying(
    town === 'Hythe'
      ? 'The ferry ticket costs 47 dollars.'
      : `In ${town} the river rose slowly all through the spring, and nobody there was much troubled.`,
  );

test.runIf(process.platform === 'linux')(
  'a real chat model on llama-server answers and translates',
  async ({ skip }) => {
    // A mirror of the hub may have only some of its models.
    const paths = await pullModel(SMOL_LM, {}, UNMONITORED).catch((error) =>
      /HTTP 40[34]/.test(error.message) ? skip(error.message) : Promise.reject(error),
    );
    const rows = [
      ['Town', 'Rain'],
      ['A-1', '1,204.5'],
      ['B-2', '87'],
    ];
    const cwd = folderWith({
      'long.pdf': makePdf(TOWNS.map(sheet)),
      'table.pdf': pdfWith([table(rows, [0, 14, 28]), text(9, SENTENCE)]),
    });
    convertSmolLm(paths, join(cwd, 'model.gguf'));
    const url = await llamaServer('-m', join(cwd, 'model.gguf'), '--ctx-size', '512');
    async function task(...args) {
      const call = [...args, '--chat-server', url, '--effort', 'fast', '--format', 'json'];
      const { status, stdout, stderr } = await pagefork(call, { cwd });
      expect(status, stderr).toBe(0);
      return JSON.parse(stdout);
    }

    // The document does not fit the context beside an answer.
    const { markdown, quotes } = await task('ask', 'long.pdf', '--question', 'How much does the ferry ticket cost?');
    expect(markdown).toContain('47');
    expect(quotes).toContainEqual(expect.objectContaining({ text: expect.stringContaining('47'), page: 8 }));

    const { pages } = await task('translate', 'table.pdf', '--to', 'French');
    const [grid, sentence] = pages[0].markdown.split('\n\n');
    expect(grid).toMatch(/^\| .+ \| .+ \|\n\| --- \| --- \|\n\| A-1 \| 1,204\.5 \|\n\| B-2 \| 87 \|$/);
    // Its words may differ with the CPU's rounding, but it must be translated or else flagged.
    expect(sentence !== SENTENCE || pages[0].flags.some(({ message }) => message.includes(SENTENCE))).toBe(true);
    expect(pages[0].flags[0].message).toContain('failed a test of French');
  },
);
