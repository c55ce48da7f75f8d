import { join } from 'node:path';
import type { ModelOptions, ReadOptions } from '../../document/options';
import type { PageStats } from '../../document/page';
import type { Watch } from '../../document/progress';
import { cpuBackend, describeKernels } from '../../models/backend';
import { openOnDevice } from '../../models/device';
import { asPageModel, openGranite, type Granite } from '../../models/granite/granite';
import { BUILD_KEY } from '../../models/granite/graphs';
import { trialOf, type Timing } from '../../models/granite/trial';
import type { BoxRequest, OpenPage, PageInput, Reading } from '../../models/pageModel';
import { measurePassCosts, type PassCosts } from '../../models/passCosts';
import type { ModelPaths } from '../../models/store/catalogue';
import { runtimeWith } from './runtime';
import { serve } from './serve';

export type LoadRequest = Pick<ModelOptions, 'precision' | 'threads' | 'device'> & { paths: ModelPaths };

interface Loaded {
  device: PageStats['device'];
  /** Why a quicker way is not used. */
  notes: string[];
}

/** `threads` is 0 where ONNX Runtime chooses. */
export type Diagnosis = Loaded & Timing & PassCosts & { threads: number; tower: string; decoder: string };

// A process holds one model for life. The pipeline starts a new one to change it.
let loading: Promise<Granite> | undefined;
/** For each open page, its latest call. */
const pages = new Map<number, Promise<OpenPage>>();

async function load({ paths, precision, threads: wanted, device }: LoadRequest, { report }: Watch): Promise<Granite> {
  report({ stage: 'load' });
  const { runtime, threads } = await runtimeWith(wanted);
  // This file runs from dist/.
  const trainedFolder = join(__dirname, '..', 'trained');
  return openOnDevice(device, await cpuBackend(runtime, { precision, threads }), {
    key: BUILD_KEY,
    open: (backend) => openGranite(backend, paths, trainedFolder, report),
    trial: trialOf,
  });
}

function loadedOf({ backend }: Granite): Loaded {
  return { device: backend.decoder.kind === 'gpu' ? 'gpu' : 'cpu', notes: backend.notes };
}

function required<T>(value: T | undefined): T {
  if (!value) throw new Error('the model process was restarted');
  return value;
}

/** The parent goes on at once after a cancel, so a page's calls wait for one another here. */
function onPage<T>(id: number, work: (page: OpenPage) => Promise<T> | T): Promise<T> {
  const earlier = required(pages.get(id));
  const result = earlier.then(work);
  const later = result.then(
    () => earlier,
    () => earlier,
  );
  later.catch(() => {});
  pages.set(id, later);
  return result;
}

const service = {
  async load(request: LoadRequest, watch: Watch): Promise<Loaded> {
    loading ??= load(request, watch).catch((error: unknown) => {
      loading = undefined;
      throw error;
    });
    return loadedOf(await loading);
  },
  async diagnose(): Promise<Diagnosis> {
    const granite = await required(loading);
    const { threads, tower, decoder } = granite.backend;
    const { tile, promptRow } = await trialOf(granite);
    const costs = await measurePassCosts(granite.network.target);
    return {
      ...loadedOf(granite),
      ...costs,
      tile,
      promptRow,
      threads,
      tower: describeKernels(tower),
      decoder: describeKernels(decoder),
    };
  },
  async open(
    { id, page, options }: { id: number; page: PageInput; options: ReadOptions },
    watch: Watch,
  ): Promise<Pick<OpenPage, 'tiles' | 'seconds'>> {
    pages.set(
      id,
      required(loading).then((granite) => asPageModel(granite).open(page, options, watch)),
    );
    return onPage(id, ({ tiles, seconds }) => ({ tiles, seconds }));
  },
  read: (id: number, watch: Watch): Promise<Reading> => onPage(id, (page) => page.read(watch)),
  readBoxes: ({ id, boxes }: { id: number; boxes: readonly BoxRequest[] }, watch: Watch): Promise<Reading> =>
    onPage(id, (page) => page.readBoxes(boxes, watch)),
  close: (id: number): Promise<void> => onPage(id, (page) => page.close()).finally(() => pages.delete(id)),
};

export type ModelService = typeof service;

serve(service, { isConcurrent: true });
