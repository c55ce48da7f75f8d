import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { manualOf } from '../../scripts/manual';
import { ROOT } from '../support/files';

test("the packaged README's links lead to the web or to its own headings", () => {
  const manual = manualOf((path) => readFileSync(join(ROOT, path), 'utf8'));
  const prose = manual.replace(/^```[^]*?^```$/gm, '').replace(/`[^`\n]*`/g, '');
  const targets = [...prose.matchAll(/\]\((\S+?)\)/g)].map(([, target]) => target);
  expect(targets).toContain('#in-vs-code');
  expect(targets.filter((target) => !/^(https:|#)/.test(target))).toEqual([]);
});

test('a heading that comes twice names its page, and code is left alone', () => {
  const pages = {
    'README.md': '# A\n\n![Shot](docs/a.png)[b](docs/inputs.md#limits) [c](docs/engine.md) `[d](e)`\n\n## Limits\n',
    'docs/inputs.md': '# Inputs\n\n```sh\n# Limits\n```\n\n## Limits\n\n[top](#inputs)\n',
  };
  const manual = manualOf((path) => pages[path] ?? '');
  expect(manual).toContain('\n[b](#limits-inputs) c `[d](e)`\n');
  expect(manual).toContain('# Limits\n```\n\n## Limits (Inputs)\n\n[top](#inputs)');
});
