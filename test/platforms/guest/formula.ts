// Runs on the emulated system. It draws a box around a strip, and has the page model read that as a formula.
import { readFileSync } from 'node:fs';
import { withServer } from './withServer';

const [extension, path] = process.argv.slice(2);
void withServer(extension, async (ask) => {
  const { markdownPath } = await ask('pagefork/parse', { path, options: { effort: 'fast', lineReader: 'none' } });
  const correction = { action: 'draw', page: 1, box: [0.05, 0.1, 0.4, 0.9], kind: 'formula' };
  const { regionId } = await ask('pagefork/correct', { path, correction, options: { lineReader: 'none' } });
  const { reader } = await ask('pagefork/region', { path, regionId });
  return { markdown: readFileSync(markdownPath, 'utf8'), reader };
});
