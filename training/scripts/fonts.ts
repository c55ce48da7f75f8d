// The fonts that the script classifier learns from. They come from Debian 12's packages, which are unpacked and not installed.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { GlobalFonts } from '@napi-rs/canvas';

const PRINT = `fonts-noto-core fonts-noto-cjk fonts-wqy-microhei fonts-dejavu-core fonts-dejavu-extra fonts-liberation fonts-lato
  fonts-crosextra-carlito fonts-open-sans fonts-ebgaramond fonts-freefont-ttf fonts-urw-base35 fonts-paratype fonts-cmu fonts-oldstandard
  fonts-gfs-baskerville fonts-gfs-porson fonts-nanum fonts-unfonts-core fonts-hosny-amiri fonts-kacst-one fonts-farsiweb
  fonts-sil-scheherazade culmus fonts-tlwg-garuda-ttf fonts-tlwg-kinnari-ttf fonts-tlwg-norasi-ttf fonts-tlwg-loma-ttf
  fonts-tlwg-sawasdee-ttf fonts-tlwg-umpush-ttf fonts-lohit-deva fonts-gargi fonts-sahadeva fonts-nakula fonts-samyak-deva`;
const HANDWRITING = `fonts-dancingscript fonts-comic-neue fonts-kaushanscript fonts-ecolier-court fonts-femkeklaver fonts-kristi
  fonts-rufscript fonts-sjfonts fonts-breip fonts-dkg-handwriting fonts-humor-sans fonts-joscelyn fonts-lobster fonts-blankenburg
  fonts-leckerli-one`;
// These draw symbols in the places of letters, or in colour.
const LEFT_OUT = /D050000L|StandardSymbols|Quran|Initials|Hairline/;
// Noto has a family for each of more than a hundred scripts. Only these are used.
const NOTO = new RegExp(
  '^Noto(Sans|Serif|Looped|Naskh|Kufi|Nastaliq|Rashi)(Display|CJK|Arabic|Urdu|Hebrew|Devanagari|Thai|Armenian|Georgian|Bengali|' +
    'Tamil|Telugu|Kannada|Malayalam|Gujarati|Gurmukhi|Sinhala|Lao|Khmer|Myanmar|Ethiopic|Tibetan|Math)?-',
);

export interface Font {
  /** The name under which the canvas knows it. */
  alias: string;
  /** Its package. Packages are drawn from evenly, so that one with many weights does not dominate. */
  group: string;
  isHandwriting: boolean;
  has(character: string): boolean;
}

/** Downloads the packages that `folder` lacks, and registers their fonts. It needs apt-get and fontconfig. */
export function loadFonts(folder: string): Font[] {
  mkdirSync(folder, { recursive: true });
  const handwriting = HANDWRITING.split(/\s+/);
  return [...PRINT.split(/\s+/), ...handwriting].flatMap((group) =>
    filesOf(group, folder).flatMap((path) => {
      const alias = `specimen ${basename(path).replace(/\W/g, ' ')}`;
      if (!GlobalFonts.registerFromPath(path, alias)) return [];
      return { alias, group, isHandwriting: handwriting.includes(group), has: coverageOf(path) };
    }),
  );
}

function filesOf(name: string, folder: string): string[] {
  if (!existsSync(join(folder, name))) {
    execFileSync('apt-get', ['download', '-qq', name], { cwd: folder, stdio: 'pipe' });
    const archive = readdirSync(folder).find((file) => file.startsWith(`${name}_`))!;
    execFileSync('dpkg', ['--extract', archive, name], { cwd: folder });
  }
  const isUsed = (file: string): boolean =>
    /\.[ot]t[fc]$/.test(file) && !LEFT_OUT.test(file) && (!file.startsWith('Noto') || NOTO.test(file));
  return readdirSync(join(folder, name), { recursive: true, encoding: 'utf8' })
    .map((path) => join(folder, name, path))
    .filter((path) => isUsed(basename(path)) && existsSync(path))
    .sort();
}

function coverageOf(path: string): Font['has'] {
  const charset = execFileSync('fc-query', ['--index', '0', '--format', '%{charset}', path], { encoding: 'utf8' });
  const covered = new Uint8Array(0x10000);
  for (const range of charset.split(' ')) {
    const [first, last = first] = range.split('-').map((digits) => parseInt(digits, 16));
    covered.fill(1, first, last + 1);
  }
  return (character) => covered[character.codePointAt(0)!] === 1;
}
