import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { pagefork } from '../support/cli';
import { filesIn, folderWith, sample } from '../support/files';

/** With no model, and no way to get one. */
function call(args, cwd = folderWith()) {
  return pagefork(args, { cwd, env: { PAGEFORK_HOME: folderWith(), HF_HUB_CACHE: folderWith(), HF_HUB_OFFLINE: '1' } });
}

const oneLine = (pattern) => expect.stringMatching(new RegExp(`^[^\n]*${pattern}[^\n]*\n$`));
const half = (name) => readFileSync(sample(name)).subarray(0, 9000);

test.each([
  ['gone.pdf', undefined, 'no such file'],
  ['empty.png', '', 'the file is empty'],
  ['cut.pdf', half('report.pdf'), 'the PDF is damaged'],
  ['cut.png', half('report.png'), 'the PNG image is damaged'],
  ['header.png', half('report.png').subarray(0, 20), 'the PNG image is damaged'],
  ['letter.docx', 'PK\x03\x04', 'it is not a PDF, PNG'],
  ['page.pdf', '<html>Sign in</html>', 'it is not a PDF, PNG'],
])('%s gets one line with its name and the cause', async (name, content, cause) => {
  const folder = folderWith(content === undefined ? {} : { [name]: content });
  for (const out of [[], ['--out', 'out']]) {
    expect(await call(['parse', name, ...out], folder)).toEqual({
      status: 1,
      stdout: '',
      stderr: oneLine(`${name}: ${cause}`),
    });
  }
  expect(filesIn(folder)).toEqual(content === undefined ? [] : [name]);
});

test.each([
  ['--effort fast', '--effort fast is not built yet'],
  ['--decode forked', '--decode forked is not built yet'],
  ['--decode hierarchical', '--decode hierarchical is not built yet'],
  ['--drafters text,dflash', '--drafters dflash is not built yet'],
  ['--device gpu', '--device gpu is not built yet'],
  ['--line-reader folder', '--line-reader folder is not built yet'],
  ['--format docx', 'md, json, raw'],
  ['--pages 5-2', 'runs backwards'],
  ['--threads 0', 'whole number'],
  ['--model nobody/nothing', 'neither a folder nor one of'],
  ['--colour', 'unknown option'],
  ['second.pdf', 'need --out'],
])('%s is a wrong call', async (options, cause) => {
  expect(await call(['parse', sample('note.pdf'), ...options.split(' ')])).toEqual({
    status: 2,
    stdout: '',
    stderr: oneLine(cause),
  });
});

test('a missing model is named once for a whole batch', async () => {
  const args = ['parse', sample('note.pdf'), sample('report.pdf'), '--out', 'out', '--offline'];
  expect(await call(args)).toMatchObject({ status: 1, stderr: oneLine('granite-docling-258M is not downloaded') });
});

test('the model commands work with an empty store', async () => {
  expect(await call(['models', 'list'])).toMatchObject({
    status: 0,
    stdout: oneLine('granite-docling-258M.*Apache-2.0.*not downloaded'),
  });
  expect(await call(['models', 'remove'])).toMatchObject({ status: 0, stderr: oneLine('holds no copy') });
  expect(await call(['models', 'pull', 'nobody/nothing'])).toMatchObject({
    status: 2,
    stderr: oneLine('is not one of'),
  });
});
