import { DEFAULT_MODEL } from '../../api/options';
import { sum } from '../../util/collections';

/** `gitBlob` is Git's own hash, which is all that the hub gives for a small file. */
export type ModelFile = { name: string; bytes: number } & ({ sha256: string } | { gitBlob: string });

export interface ModelEntry {
  name: string;
  revision: string;
  licence: string;
  files: readonly ModelFile[];
}

/** The path of each of a model's files, by the file's name. */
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

export const SMALL_DETECTOR: ModelEntry = {
  name: 'PaddlePaddle/PP-OCRv6_small_det_onnx',
  revision: '28fe5895c24fd108c19eb3e8479f4ab385fbfc62',
  licence: 'Apache-2.0',
  files: [
    {
      name: 'inference.onnx',
      bytes: 9_880_512,
      sha256: 'd73e0058b7a8086bbd57f3d10b8bcd4ff95363f67e06e2762b5e814fe9c9410e',
    },
  ],
};

export const SMALL_RECOGNISER: ModelEntry = {
  name: 'PaddlePaddle/PP-OCRv6_small_rec_onnx',
  revision: 'b8f84f0b80c529de40b4fbb3544b84fa7233a513',
  licence: 'Apache-2.0',
  files: [
    {
      name: 'inference.onnx',
      bytes: 21_159_378,
      sha256: '5435fd747c9e0efe15a96d0b378d5bd157e9492ed8fd80edf08f30d02fa24634',
    },
    {
      name: 'inference.yml',
      bytes: 150_579,
      sha256: 'ab078671bb49f06228eadccd34f1bb501e157f7a047095ffb943ba81512c77d1',
    },
  ],
};

export const TINY_DETECTOR: ModelEntry = {
  name: 'PaddlePaddle/PP-OCRv6_tiny_det_onnx',
  revision: '2ba1506c0380b8f0b03dd142459aac66d4421f6c',
  licence: 'Apache-2.0',
  files: [
    {
      name: 'inference.onnx',
      bytes: 1_780_590,
      sha256: '193bab7a04fca699a6c82e6abb5b81bdb28177f0abd4062552b04908dafb19f8',
    },
  ],
};

export const TINY_RECOGNISER: ModelEntry = {
  name: 'PaddlePaddle/PP-OCRv6_tiny_rec_onnx',
  revision: '2612ab37152ae0a677521bae4e1e3d4fb4cf7c30',
  licence: 'Apache-2.0',
  files: [
    {
      name: 'inference.onnx',
      bytes: 4_462_639,
      sha256: '9ef676d6ed3c88256a2d92c640c44f25b0c40947e111b14b8be8f594091563e6',
    },
    {
      name: 'inference.yml',
      bytes: 55_571,
      sha256: '66170210bad538e83fff3c4a3867e547d6bf20b50d64b20347c4b913f3034ea1',
    },
  ],
};

export const CATALOGUE: readonly ModelEntry[] = [
  GRANITE,
  SMALL_DETECTOR,
  SMALL_RECOGNISER,
  TINY_DETECTOR,
  TINY_RECOGNISER,
];

export function totalBytes(files: readonly ModelFile[]): number {
  return sum(files, ({ bytes }) => bytes);
}
