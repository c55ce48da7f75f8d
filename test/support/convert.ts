import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { cancelled } from '../../server/util/failure';
import { DEFAULT_OPTIONS } from '../../server/api/options';
import { convert } from '../../server/cli/convert';
import { chooseOutputPaths } from '../../server/results/outputPaths';

/** Each step is a page's text or table, `figure`, nothing for a page that fails, or something that happens between pages. */
export async function convertWith(
  folder,
  steps,
  { name = 'a.pdf', hash = steps.join(), settings = 'usual', options, ...rest } = {},
) {
  const pagesRead = [];
  async function* parse({ figurePath, plan }) {
    const numbers = steps.filter((step) => typeof step !== 'function').map((_, at) => at + 1);
    const wanted = plan(numbers, { pageCount: numbers.length, hash, settings: [settings] });
    let number = 0;
    for (const step of steps) {
      if (typeof step === 'function') {
        await step();
        continue;
      }
      const failure = step === '' ? 'the model process crashed' : undefined;
      const id = `p${++number}r1`;
      if (!wanted.includes(number)) continue;
      pagesRead.push(number);
      const regions = [
        {
          id,
          kind: step.startsWith('|') ? 'table' : 'text',
          box: [0, 0, 1, 1],
          markdown: step,
          reader: 'model',
          flags: [],
        },
      ];
      const figures = step === 'figure' ? [{ path: figurePath(id), png: Buffer.from('pixels') }] : [];
      yield {
        page: { number, width: 1, height: 1, regions, failure, sourceHash: hash, settingsHash: settings },
        raw: step,
        figures,
      };
    }
  }
  const path = join(folder, name);
  const job = {
    path,
    options: { ...DEFAULT_OPTIONS, ...options },
    signal: new AbortController().signal,
    onProgress() {},
  };
  return {
    ...(await convert({ parse }, { ...job, paths: await chooseOutputPaths(path, folder), ...rest })),
    pagesRead,
  };
}

export const read = (folder, name) => readFileSync(join(folder, name), 'utf8');
export const cancel = () => {
  throw cancelled();
};
