import { DEFAULT_MODEL } from '../../server/api/options';
import { profileOf } from '../../server/models/profiles';
import { readPage } from '../../server/pipeline/readPage';

export const GRANITE_PROFILE = profileOf(DEFAULT_MODEL);

export const cellsOf = (rows) =>
  rows.map((row) => row.map((text) => ({ text, header: false, rowSpan: 1, columnSpan: 1 })));

/** A block of the model's, of any kind. A table's content is its rows of strings. */
export function readingOf(kind, content, box, codes = []) {
  const flags = codes.map((code) => ({ code, message: code }));
  const common = { kind, box, flags, reader: 'model', depth: 0, level: 1, language: '', checked: true };
  return kind === 'table' ? { ...common, rows: cellsOf(content) } : { ...common, text: content, rows: [] };
}

/** The page's blocks, where the model reads `page` for the whole of it, and `fork(request)` for a box. */
export async function blocksAfter(analysis, page, fork, effort = 'thorough') {
  const reading = (blocks) => ({ blocks, raw: '', seconds: 0, tokens: 1, passes: 1, branches: 1, drafters: {} });
  const nothing = ({ kind, box }) => readingOf(kind, kind === 'table' ? [] : '', box);
  const model = {
    profile: GRANITE_PROFILE,
    open: async () => ({ tiles: 1, seconds: {} }),
    read: async () => reading(page),
    readBoxes: async (boxes) => reading(boxes.map((request) => ({ ...(fork ?? nothing)(request), box: request.box }))),
  };
  return (await readPage(analysis, effort, model)).blocks;
}
