// The files of tessdata_fast 4.1.0 that Pagefork downloads: one for each script, which serves all its languages.
import type { Script } from '../../../core/scripts';
import type { ModelEntry } from '../../store/catalogue';

export const REPOSITORY = 'tesseract-ocr/tessdata_fast';
export const REVISION = '65727574dfcd264acbb0c3e07860e4e9e9b22185';

interface ScriptData {
  /** The file's name, less `.traineddata`. */
  name: string;
  bytes: number;
  sha256: string;
  /** The end of the name of Debian's package. */
  debian: string;
  /** Tesseract's names for the script's languages, the commonest first. Their files serve too, where a system has them. */
  languages: string[];
}

export const SCRIPT_DATA: Record<Script, ScriptData> = {
  Cyrillic: {
    name: 'Cyrillic',
    bytes: 29_252_466,
    sha256: 'a80325ebb1c7aa2dca5002ec05b15052a51dcb2e9e65373c264a3df7ac284358',
    debian: 'cyrl',
    languages: ['rus', 'ukr', 'bul', 'srp', 'bel', 'mkd', 'kaz', 'kir', 'tgk', 'tat', 'mon'],
  },
  Greek: {
    name: 'Greek',
    bytes: 3_041_556,
    sha256: '52e201e4a22336d89ee202b579aca04f15ffd6e5e6af1fe164498f2c7de898e6',
    debian: 'grek',
    languages: ['ell', 'grc'],
  },
  Korean: {
    name: 'Hangul',
    bytes: 4_845_849,
    sha256: 'cae2d12b8cdac6b62643b65915bec347e80970adc55228ca42ac1ec8909b198a',
    debian: 'hang',
    languages: ['kor'],
  },
  Arabic: {
    name: 'Arabic',
    bytes: 9_311_038,
    sha256: '47c262ac4e843c024df87ffa1363b77a821a843c069c71ef7650f4d2ecfea1e8',
    debian: 'arab',
    languages: ['ara', 'fas', 'urd', 'pus', 'uig', 'snd'],
  },
  Hebrew: {
    name: 'Hebrew',
    bytes: 4_866_337,
    sha256: '4f4f3405404a61e21e5c16316ed5c3052ddb3572a75e0b3dc3fe118b12dea76e',
    debian: 'hebr',
    languages: ['heb', 'yid'],
  },
  Devanagari: {
    name: 'Devanagari',
    bytes: 17_943_870,
    sha256: '3bbb87c1de2a6a2ef0a97dc041e6eea2723a1c22d638f5e38157a5cd441c12b7',
    debian: 'deva',
    languages: ['hin', 'mar', 'nep', 'san'],
  },
  Thai: {
    name: 'Thai',
    bytes: 4_249_016,
    sha256: 'd9e34be94556ddb65fd7e04892ff606e1a5b696d0eb422b5a7efc6859943702d',
    debian: 'thai',
    languages: ['tha'],
  },
  Vietnamese: {
    name: 'Vietnamese',
    bytes: 1_667_794,
    sha256: '30546eea618459e79761f962391e6879778b026ad7b4459a11664a1b654758bd',
    debian: 'viet',
    languages: ['vie'],
  },
};

export function entryOf(script: Script): ModelEntry {
  const { name, bytes, sha256 } = SCRIPT_DATA[script];
  const files = [{ name: `script/${name}.traineddata`, bytes, sha256 }];
  return { name: `tessdata_fast/${script}`, revision: REVISION, licence: 'Apache-2.0', files };
}
