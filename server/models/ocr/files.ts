import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { Failure, hasCode } from '../../util/failure';
import { DEFAULT_LINE_READER, type HubOptions } from '../../api/options';
import type { Monitor } from '../../api/progress';
import { SMALL_DETECTOR, SMALL_RECOGNISER, TINY_DETECTOR, TINY_RECOGNISER, type ModelPaths } from '../store/catalogue';
import { findWhole, pullModel } from '../store/store';

/** A folder that holds PP-OCRv6 small may have tiny in a subfolder of this name. */
const TINY_FOLDER = 'tiny';

export interface RecogniserFiles {
  network: string;
  /** The recogniser's `inference.yml`. Without it, the dictionary is in the network's metadata. */
  settings?: string;
}

export interface OcrModelFiles {
  detector: string;
  recogniser: RecogniserFiles;
  /** It reads again what the first recogniser leaves in doubt. */
  secondRecogniser?: RecogniserFiles;
}

/** The name of any of its parts on the hub stands for the whole. */
export function isOcrModelName(name: string): boolean {
  const parts = [TINY_DETECTOR, TINY_RECOGNISER, SMALL_DETECTOR, SMALL_RECOGNISER];
  return name === DEFAULT_LINE_READER || parts.some((part) => part.name === name);
}

/** Resolves the option with its defaults. A wrong folder is refused at once, and not at the first scan. */
export async function chooseOcrModel(option: string): Promise<string> {
  const choice = option || process.env.PAGEFORK_LINE_READER || DEFAULT_LINE_READER;
  if (choice !== 'none' && !isOcrModelName(choice)) await ocrModelInFolder(choice);
  return choice;
}

/** Whether the choice names an OCR engine that is not on this machine yet. */
export async function needsDownload(choice: string): Promise<boolean> {
  if (!isOcrModelName(choice)) return false;
  const hasTiny = (await findWhole(TINY_DETECTOR)) && (await findWhole(TINY_RECOGNISER));
  return !((await findWhole(SMALL_RECOGNISER)) && (hasTiny || (await findWhole(SMALL_DETECTOR))));
}

/** Where tiny can't be had, as offline or from a mirror that lacks it, small does all the work with its own detector. */
export async function pullOcrModel(hub: HubOptions, monitor: Monitor): Promise<OcrModelFiles> {
  const recogniserOf = (paths: ModelPaths): RecogniserFiles => ({
    network: paths['inference.onnx'],
    settings: paths['inference.yml'],
  });
  const small = recogniserOf(await pullModel(SMALL_RECOGNISER, hub, monitor));
  try {
    const detector = (await pullModel(TINY_DETECTOR, hub, monitor))['inference.onnx'];
    const recogniser = recogniserOf(await pullModel(TINY_RECOGNISER, hub, monitor));
    return { detector, recogniser, secondRecogniser: small };
  } catch (error) {
    if (hasCode(error, 'cancelled')) throw error;
    return { detector: (await pullModel(SMALL_DETECTOR, hub, monitor))['inference.onnx'], recogniser: small };
  }
}

export async function ocrModelInFolder(folder: string): Promise<OcrModelFiles> {
  const own = await pairInFolder(folder);
  const tiny = join(folder, TINY_FOLDER);
  return existsSync(tiny) ? { ...(await pairInFolder(tiny)), secondRecogniser: own.recogniser } : own;
}

async function pairInFolder(folder: string): Promise<OcrModelFiles> {
  const names = await readdir(folder).catch(() => {
    throw new Failure('usage', `the line reader "${folder}" is not a folder, none or ${DEFAULT_LINE_READER}`);
  });
  if (names.includes('det') && names.includes('rec')) {
    const pathOf = (name: string): string => {
      if (existsSync(join(folder, name))) return join(folder, name);
      throw new Failure('setup', `the line reader's folder ${folder} has no ${name}`);
    };
    const [detector, network] = ['det/inference.onnx', 'rec/inference.onnx'].map(pathOf);
    return { detector, recogniser: { network, settings: pathOf('rec/inference.yml') } };
  }
  const [detector, network] = ['det', 'rec'].map((part) => {
    const matches = names.filter((name) => new RegExp(`${part}.*\\.onnx$`, 'i').test(name));
    if (matches.length === 1) return join(folder, matches[0]);
    throw new Failure(
      'setup',
      `the line reader's folder ${folder} needs det/ and rec/, or one *${part}*.onnx; it has ${matches.length}`,
    );
  });
  return { detector, recogniser: { network } };
}
