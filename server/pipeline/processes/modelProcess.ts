import { availableParallelism, cpus } from 'node:os';
import { loadRuntime } from '../../../kernels/runtime';
import { causeOf, Failure } from '../../document/failure';
import type { ModelOptions, ReadOptions } from '../../document/options';
import type { PageImage } from '../../document/pageImage';
import type { Watch } from '../../document/progress';
import { loadGranite } from '../../models/granite/granite';
import type { BoxRequest, OpenPage, PageModel, Reading } from '../../models/pageModel';
import type { ModelPaths } from '../../models/store/catalogue';
import { serve } from './serve';

export type LoadRequest = Pick<ModelOptions, 'precision' | 'threads'> & { paths: ModelPaths };

// A process holds one model for life. The pipeline starts a new one to change it.
let model: PageModel | undefined;
let page: OpenPage | undefined;

async function load({ paths, precision, threads }: LoadRequest, watch: Watch): Promise<PageModel> {
  watch.report({ stage: 'load' });
  const runtime = await loadRuntime().catch((error: unknown) => {
    throw new Failure('setup', `ONNX Runtime does not load on ${process.platform}-${process.arch} (${causeOf(error)})`);
  });
  // At 0, ONNX Runtime takes a thread for each physical core of the machine, even where this process may not use them all.
  const allowed = availableParallelism() < cpus().length ? availableParallelism() : 0;
  return loadGranite(runtime, paths, { precision, threads: threads || allowed }, watch.report);
}

function required<T>(value: T | undefined): T {
  if (!value) throw new Error('the model process was restarted');
  return value;
}

const service = {
  async load(request: LoadRequest, watch: Watch): Promise<{ longestSide: number }> {
    model ??= await load(request, watch);
    return { longestSide: model.longestSide };
  },
  async open(
    request: { image: PageImage; options: ReadOptions },
    watch: Watch,
  ): Promise<Pick<OpenPage, 'tiles' | 'seconds'>> {
    page = undefined;
    page = await required(model).open(request.image, request.options, watch);
    return { tiles: page.tiles, seconds: page.seconds };
  },
  read: (_: null, watch: Watch): Promise<Reading> => required(page).read(watch),
  readBoxes: (boxes: BoxRequest[], watch: Watch): Promise<Reading> => required(page).readBoxes(boxes, watch),
};

export type ModelService = typeof service;

serve(service);
