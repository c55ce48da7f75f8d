import { DEFAULT_MODEL } from '../../document/options';

export interface ModelFile {
  name: string;
  bytes: number;
  sha256: string;
}

export interface ModelEntry {
  name: string;
  revision: string;
  licence: string;
  files: readonly ModelFile[];
}

/** Where each of a model's files lies, by its name. */
export type ModelPaths = Record<string, string>;

export const GRANITE: ModelEntry = {
  name: DEFAULT_MODEL,
  revision: 'cfc93c2fafd4b19bc7ea2f4206d4579d0ab9de6a',
  licence: 'Apache-2.0',
  files: [
    {
      name: 'tokenizer.json',
      bytes: 7_153_134,
      sha256: '673ef3c60759806916ebf37c5d9b79f7ffd53a1419f1ebd75bfec8f177c2b1b3',
    },
    {
      name: 'model.safetensors',
      bytes: 515_093_104,
      sha256: '1cdad234deb1cde18ee6a586f849057f19851daf1fedce2e40aff791dbe46f61',
    },
  ],
};

export const CATALOGUE: readonly ModelEntry[] = [GRANITE];

export function totalBytes(files: readonly ModelFile[]): number {
  return files.reduce((sum, file) => sum + file.bytes, 0);
}
