import { join } from 'node:path';
import type { ModelOptions, ReadOptions } from '../../document/options';
import type { Watch } from '../../document/progress';
import { asPageModel, openGranite } from '../../models/granite/granite';
import type { BoxRequest, OpenPage, PageInput, PageModel, Reading } from '../../models/pageModel';
import type { ModelPaths } from '../../models/store/catalogue';
import { runtimeWith } from './runtime';
import { serve } from './serve';

export type LoadRequest = Pick<ModelOptions, 'precision' | 'threads'> & { paths: ModelPaths };

// A process holds one model for life. The pipeline starts a new one to change it.
let model: PageModel | undefined;
let page: OpenPage | undefined;

async function load({ paths, precision, threads: wanted }: LoadRequest, watch: Watch): Promise<PageModel> {
  watch.report({ stage: 'load' });
  const { runtime, threads } = await runtimeWith(wanted);
  // This file runs from dist/.
  const trainedFolder = join(__dirname, '..', 'trained');
  return asPageModel(await openGranite(runtime, paths, { precision, threads, trainedFolder }, watch.report));
}

function required<T>(value: T | undefined): T {
  if (!value) throw new Error('the model process was restarted');
  return value;
}

const service = {
  async load(request: LoadRequest, watch: Watch): Promise<void> {
    model ??= await load(request, watch);
  },
  async open(
    request: { page: PageInput; options: ReadOptions },
    watch: Watch,
  ): Promise<Pick<OpenPage, 'tiles' | 'seconds'>> {
    page = undefined;
    page = await required(model).open(request.page, request.options, watch);
    return { tiles: page.tiles, seconds: page.seconds };
  },
  read: (_: null, watch: Watch): Promise<Reading> => required(page).read(watch),
  readBoxes: (boxes: BoxRequest[], watch: Watch): Promise<Reading> => required(page).readBoxes(boxes, watch),
};

export type ModelService = typeof service;

serve(service);
