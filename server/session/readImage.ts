import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { MarkdownJoiner } from '../markdown/markdown';
import { Failure } from '../util/failure';
import type { Region } from '../core/page';
import { describeFlag, type Translate } from '../api/labels';
import type { Job, Pipeline } from '../pipeline/pipeline';
import type { ImageText, ReadImageParams } from '../api/protocol';
import { plainText } from '../markdown/edits/export';

/** Reads a pasted picture. Its headers and footers are kept, since the user chose all that a screenshot shows. */
export async function readImage(
  pipeline: Pipeline,
  { base64, draft, plain }: ReadImageParams,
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
    await rm(folder, { recursive: true, force: true });
  }
  const joiner = new MarkdownJoiner();
  const text = regions
    .filter(({ markdown }) => markdown !== '')
    .map(({ kind, markdown }) => joiner.write({ kind, markdown: plain ? plainText(markdown) : markdown }))
    .join('');
  return {
    text: text.replace(/\n$/, ''),
    doubts: regions.flatMap(({ flags }) => flags.map((flag) => describeFlag(flag, t))),
  };
}
