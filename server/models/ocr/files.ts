import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { Failure } from '../../util/failure';
import { DEFAULT_LINE_READER, type HubOptions } from '../../api/options';
import type { Monitor } from '../../api/progress';
import { LINE_DETECTOR, LINE_RECOGNISER } from '../store/catalogue';
import { findWhole, pullModel } from '../store/store';

export interface OcrModelFiles {
  detector: string;
  recogniser: string;
  /** The recogniser's `inference.yml`. Without it, the dictionary is in the recogniser's metadata. */
  settings?: string;
}

/** Either of its two names on the hub stands for the pair. */
export function isOcrModelName(name: string): boolean {
  return [DEFAULT_LINE_READER, LINE_DETECTOR.name, LINE_RECOGNISER.name].includes(name);
}

/** Resolves the option with its defaults. A wrong folder is refused at once, and not at the first scan. */
export async function chooseOcrModel(option: string): Promise<string> {
  const choice = option || process.env.PAGEFORK_LINE_READER || DEFAULT_LINE_READER;
  if (choice !== 'none' && !isOcrModelName(choice)) await ocrModelInFolder(choice);
  return choice;
}

/** Whether the choice names an OCR engine that is not on this machine yet. */
export async function needsDownload(choice: string): Promise<boolean> {
  return isOcrModelName(choice) && !((await findWhole(LINE_DETECTOR)) && (await findWhole(LINE_RECOGNISER)));
}

export async function pullOcrModel(hub: HubOptions, monitor: Monitor): Promise<OcrModelFiles> {
  const detector = await pullModel(LINE_DETECTOR, hub, monitor);
  const recogniser = await pullModel(LINE_RECOGNISER, hub, monitor);
  return {
    detector: detector['inference.onnx'],
    recogniser: recogniser['inference.onnx'],
    settings: recogniser['inference.yml'],
  };
}

export async function ocrModelInFolder(folder: string): Promise<OcrModelFiles> {
  const names = await readdir(folder).catch(() => {
    throw new Failure('usage', `the line reader "${folder}" is not a folder, none or ${DEFAULT_LINE_READER}`);
  });
  if (names.includes('det') && names.includes('rec')) {
    const pathOf = (name: string): string => {
      if (existsSync(join(folder, name))) return join(folder, name);
      throw new Failure('setup', `the line reader's folder ${folder} has no ${name}`);
    };
    const [detector, recogniser] = ['det/inference.onnx', 'rec/inference.onnx'].map(pathOf);
    return { detector, recogniser, settings: pathOf('rec/inference.yml') };
  }
  const [detector, recogniser] = ['det', 'rec'].map((part) => {
    const matches = names.filter((name) => new RegExp(`${part}.*\\.onnx$`, 'i').test(name));
    if (matches.length === 1) return join(folder, matches[0]);
    throw new Failure(
      'setup',
      `the line reader's folder ${folder} needs det/ and rec/, or one *${part}*.onnx; it has ${matches.length}`,
    );
  });
  return { detector, recogniser };
}
