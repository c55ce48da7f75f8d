// docs/platforms.md relies on these facts to say that CVE-2026-16633 can't be reached.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { filesIn, ROOT } from '../support/files';

test("neither pdf.js's viewer nor its scripting sandbox is shipped", () => {
  const scripts = filesIn(join(ROOT, 'dist/pdfjs')).filter((name) => /\.m?js$/.test(name));
  expect(scripts).toEqual(['pdf.js', 'pdf.worker.js', 'wasm/openjpeg_nowasm_fallback.js']);
});

test('no code turns scripting on, or builds the layers that use it', () => {
  const sources = ['server', 'src', 'media']
    .flatMap((folder) => filesIn(join(ROOT, folder)).map((name) => join(folder, name)))
    .filter((path) => path.endsWith('.ts'));
  const SCRIPTING = /enableScripting|enableXfa|AnnotationLayer|XfaLayer|pdf_viewer|pdf\.sandbox/;
  expect(sources.filter((path) => SCRIPTING.test(readFileSync(join(ROOT, path), 'utf8')))).toEqual([]);
});
