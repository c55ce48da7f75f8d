// Runs on the emulated system. It parses a file through the language server, and asks about the result.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { withServer } from './withServer';

const [extension, path] = process.argv.slice(2);
void withServer(extension, async (ask) => {
  const options = { effort: 'fast', lineReader: 'none' };
  const { markdownPath } = await ask('pagefork/parse', { path, options });
  const markdown = readFileSync(markdownPath, 'utf8');
  const { sourcePath } = await ask('pagefork/result', { path: markdownPath });
  const { base64Jpeg } = await ask('pagefork/pageJpeg', { path, page: 1, longestSide: 200 });
  const region = await ask('pagefork/regionAt', { markdownPath, position: { line: 0, character: 3 } });
  const jpeg = Buffer.from(base64Jpeg, 'base64').toString('hex', 0, 2);
  return { markdownPath, markdown, sourcePath, jpeg, region, files: readdirSync(dirname(path)) };
});
