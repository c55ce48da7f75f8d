import { mkdtemp, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { MarkdownJoiner } from '../markdown/markdown';
import { Failure } from '../util/failure';
import { removeFolder } from '../util/files';
import type { Region } from '../core/page';
import { describeFlag, type Translate } from '../api/labels';
import type { Job, Pipeline } from '../pipeline/pipeline';
import type { ImageText, ReadImageParams } from '../api/protocol';
import { hasPrompt } from '../text/prompts';
import { plainText } from '../markdown/edits/export';

/** Reads a pasted picture. Its headers and footers are kept, since the user chose all that a screenshot shows. */
export async function readImage(
  pipeline: Pipeline,
  { base64, draft, plain, codeOnly }: ReadImageParams,
  asked: Omit<Job, 'path'>,
  t: Translate,
): Promise<ImageText> {
  const folder = await mkdtemp(join(tmpdir(), 'pagefork-image-'));
  const job = { ...asked, path: join(folder, 'image'), rank: 'hand' } as const;
  const regions: Region[] = [];
  try {
    await writeFile(job.path, Buffer.from(base64, 'base64'));
    if (draft) regions.push(...(await pipeline.draft(job, 1)).regions);
    else {
      for await (const { page } of pipeline.parse(job)) {
        if (page.failure) throw new Failure('input', page.failure);
        regions.push(...page.regions);
      }
    }
  } finally {
    await removeFolder(folder);
  }
  const joiner = new MarkdownJoiner();
  const wanted = codeOnly ? codeIn(regions) : regions;
  const text = wanted
    .filter(({ markdown }) => markdown !== '')
    .map(({ kind, markdown }) => joiner.write({ kind, markdown: plain ? plainText(markdown) : markdown }))
    .join('');
  return {
    text: text.replace(/\n$/, ''),
    doubts: wanted.flatMap(({ flags }) => flags.map((flag) => describeFlag(flag, t))),
  };
}

/** The listings without their window, and without a terminal beside them. A picture with no listing is kept whole. */
export function codeIn(regions: readonly Region[]): readonly Region[] {
  const listings = regions.filter(({ kind }) => kind === 'code');
  const sources = listings.filter(({ content }) => !(content?.kind === 'code' && hasPrompt(content.text)));
  return [sources, listings].find(({ length }) => length > 0) ?? regions;
}
