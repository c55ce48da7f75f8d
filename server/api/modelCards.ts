// What a user needs to know to choose a page model.
import { DEFAULT_MODEL, type ModelOptions } from './options';
import type { TaskName } from './task';
import { english, type Translate } from './labels';

export const HPD_MODEL = 'PaddlePaddle/HPD-Parsing';
export const HUNYUAN_MODEL = 'tencent/HunyuanOCR';
export const MINERU_MODEL = 'opendatalab/MinerU-Diffusion-V1-0320-2.5B';

export interface ModelCard {
  /** The model's name on the hub. */
  name: string;
  title: string;
  licence: string;
  /** These terms must be shown, and accepted, before a download. */
  terms?: (t: Translate) => string[];
  /** The size of the download. Unless the model `isProven`, it is computed from the shapes of its tensors. */
  bytes: number;
  /** The bytes in use while it reads a page at the default precision. */
  memory: number;
  /** The writing systems that it reads, by their Unicode names. */
  scripts: readonly string[];
  /** The most pixels of a page, or of a region of it, that it sees. */
  maxPixels: number;
  /** The tasks that `PageModel.perform` can do. */
  tasks: readonly TaskName[];
  /** Whether Pagefork has run it on its published weights. */
  isProven: boolean;
}

export const MODEL_CARDS: readonly ModelCard[] = [
  {
    name: DEFAULT_MODEL,
    title: 'Granite-Docling',
    licence: 'Apache-2.0',
    bytes: 522e6,
    memory: 1.4e9,
    scripts: ['Latin', 'Greek'],
    maxPixels: 2048 ** 2,
    tasks: ['chart'],
    isProven: true,
  },
  {
    name: HPD_MODEL,
    title: 'HPD-Parsing',
    licence: 'Apache-2.0',
    bytes: 2.1e9,
    memory: 4e9,
    scripts: ['Latin', 'Han'],
    maxPixels: 25 * 448 ** 2,
    tasks: [],
    isProven: false,
  },
  {
    name: HUNYUAN_MODEL,
    title: 'HunyuanOCR-1.5',
    licence: 'Tencent Hunyuan, not in the EU, the UK or South Korea',
    terms: (t) => [
      t('HunyuanOCR is under the Tencent Hunyuan Community License Agreement, which is not an open-source licence.'),
      t(
        'It gives no rights in the European Union, the United Kingdom or South Korea. Neither the model nor its output may be used or shown there.',
      ),
      t(
        'The output may not be used to improve other models, and must be marked as machine-generated where it is published. Military use and high-stakes automated decisions are banned. Above 100 million monthly users, you need a separate licence.',
      ),
      t(
        'Tencent is not affiliated with Pagefork. This is a summary, and the full terms are at {0}',
        `https://huggingface.co/${HUNYUAN_MODEL}`,
      ),
    ],
    bytes: 2.2e9,
    memory: 4e9,
    scripts: ['Latin', 'Han'],
    maxPixels: 4096 ** 2,
    tasks: ['spot', 'chart', 'fields', 'translate', 'ask'],
    isProven: false,
  },
  {
    name: MINERU_MODEL,
    title: 'MinerU-Diffusion',
    licence: 'licence unknown',
    bytes: 5.4e9,
    memory: 6e9,
    scripts: ['Latin', 'Han'],
    maxPixels: 2048 * 28 ** 2,
    tasks: [],
    isProven: false,
  },
];

export function cardNamed(name: string): ModelCard | undefined {
  return MODEL_CARDS.find((card) => card.name === name);
}

/** The other tasks can be done from the page's analysis alone. */
export function needsModel(task: TaskName): task is 'chart' | 'translate' | 'ask' {
  return task !== 'spot' && task !== 'fields';
}

/** Where a model lacks a task, this names those that have it. */
export function taskRefusal(card: ModelCard, task: TaskName, t: Translate = english): string | undefined {
  if (!needsModel(task) || card.tasks.includes(task)) return undefined;
  const doing = { chart: t('read charts'), translate: t('translate pages'), ask: t('answer questions') }[task];
  const others = MODEL_CARDS.filter(({ tasks }) => tasks.includes(task)).map(({ name }) => name);
  return t('{0} cannot {1}; choose {2} as the model', card.name, doing, others.join(t(' or ')));
}

// At f32 a weight takes four bytes in place of one. Those three are 1.5 times the two that it has in the download.
const F32_EXTRA_PER_DOWNLOADED_BYTE = 1.5;

export function memoryOf({ memory, bytes }: ModelCard, precision: ModelOptions['precision']): number {
  return precision === 'f32' ? memory + F32_EXTRA_PER_DOWNLOADED_BYTE * bytes : memory;
}

export function gigabytes(bytes: number): string {
  return `${Number((bytes / 1e9).toFixed(1))} GB`;
}

export function describeCard(
  card: ModelCard,
  t: Translate,
): Record<'size' | 'scripts' | 'pageLimit' | 'memory' | 'abilities' | 'caveat', string> {
  const tasks: Record<TaskName, string> = {
    spot: t('spot'),
    chart: t('chart'),
    fields: t('fields'),
    translate: t('translate'),
    ask: t('ask'),
  };
  const size = `${Math.floor(card.bytes / 1e6)} MB`;
  return {
    size: card.isProven ? size : t('about {0}', size),
    scripts: card.scripts.join(', '),
    pageLimit: t('{0} megapixels', (card.maxPixels / 1e6).toFixed(1)),
    memory: t('{0} of memory', gigabytes(card.memory)),
    abilities: [t('parse'), ...card.tasks.map((task) => tasks[task])].join(', '),
    caveat: card.isProven ? '' : t('not run on its published weights'),
  };
}
