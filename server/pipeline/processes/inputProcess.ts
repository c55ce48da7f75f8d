import { stat } from 'node:fs/promises';
import type { Box } from '../../document/geometry';
import type { Raster } from '../../document/pageImage';
import { cropToPng } from '../../input/image';
import { openSource } from '../../input/openSource';
import type { RenderedPage, RenderRequest, Source } from '../../input/source';
import { serve } from './serve';

export interface SourceFile {
  path: string;
  password?: string;
}

let last: { key: string; source: Source } | undefined;

/** Every call names its file, so a new process can take over from one that crashed. */
async function sourceFor({ path, password }: SourceFile): Promise<Source> {
  const stats = await stat(path).catch(() => undefined);
  const key = JSON.stringify([path, password, stats?.mtimeMs, stats?.size]);
  if (last?.key !== key) {
    await last?.source.close();
    last = undefined;
    last = { key, source: await openSource(path, password) };
  }
  return last.source;
}

const service = {
  countPages: async (file: SourceFile): Promise<number> => (await sourceFor(file)).pageCount,
  render: async (request: SourceFile & RenderRequest): Promise<RenderedPage> =>
    (await sourceFor(request)).render(request),
  crop: ({ raster, boxes }: { raster: Raster; boxes: Box[] }): Promise<Uint8Array[]> =>
    Promise.all(boxes.map((box) => cropToPng(raster, box))),
};

export type InputService = typeof service;

serve(service);
