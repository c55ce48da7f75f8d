// The fonts that glyphShapes.json is learnt from. They come from Debian 12's packages, which are unpacked and not installed.
import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

/** Each package has its version, and a pattern for the names of the files that are used. NOTICE.md gives their licences. */
const DEBIAN_FONTS: Record<string, [version: string, files: RegExp]> = {
  'fonts-comic-neue': ['2.51-4', /-(Regular|Bold|Italic)\./],
  'fonts-crosextra-caladea': ['20200211-1', /./],
  'fonts-crosextra-carlito': ['20220224-1', /./],
  'fonts-dancingscript': ['1.2-2', /./],
  'fonts-dejavu-core': ['2.37-6', /./],
  'fonts-dejavu-extra': ['2.37-6', /^DejaVu(Sans|SansMono|Serif)-(Oblique|Italic|BoldItalic|ExtraLight)\./],
  'fonts-ebgaramond': ['0.016+git20210310.42d4f9f2-1', /-(Regular|Italic)\./],
  'fonts-firacode': ['6.2-2', /-(Light|Regular|Bold)\./],
  'fonts-inconsolata': ['001.010-6', /./],
  'fonts-lato': ['2.0-2.1', /-(Hairline|Light|Regular|Italic|Bold|BoldItalic|Black)\./],
  'fonts-league-spartan': ['2.210-1', /-(Light|Regular|Bold|Black)\./],
  'fonts-linuxlibertine': ['5.3.0-6', /_(R|RI|RB|RBI|M)\./],
  'fonts-lmodern': [
    '2.005-1',
    /^lm(roman|romandemi|romandunh|romanunsl|sans|sansquot|sansdemicond|mono|monolt)(5|8|10|17)-|-math/,
  ],
  'fonts-lobster': ['2.0-2.1', /./],
  'fonts-ocr-a': ['1.0-10', /^OCRA(Bold)?\./],
  'fonts-ocr-b': ['0.3~dfsg1-1', /^OCRB\./],
  'fonts-oldstandard': ['2.2really-4', /./],
  'fonts-open-sans': ['1.11-2', /-(Light|Regular|Italic|Bold|BoldItalic|ExtraBold|CondLight|CondBold)\./],
  'fonts-stix': ['1.1.1-4.1', /^STIXGeneral-/],
  'fonts-texgyre': ['20180621-6', /./],
  'fonts-texgyre-math': ['20180621-6', /./],
  'fonts-vollkorn': ['4.105-2', /-(Regular|Italic|Bold|BoldItalic|Black)\./],
};

/** These come with packages that package.json pins. */
const NPM_FONTS: Record<string, RegExp> = {
  'katex/dist/fonts': /^KaTeX_(Main|Math|SansSerif|Typewriter)-.*\.ttf$/,
  'pdfjs-dist/standard_fonts': /^LiberationSans/,
};

/** Downloads the packages into `folder`, and gives the paths of all the fonts in a fixed order. It needs apt-get. */
export function fetchFonts(folder: string): string[] {
  const debian = Object.entries(DEBIAN_FONTS).flatMap(([name, [version, files]]) => {
    execFileSync('apt-get', ['download', '-qq', `${name}=${version}`], { cwd: folder, stdio: 'pipe' });
    const archive = readdirSync(folder).find((file) => file.startsWith(`${name}_`))!;
    execFileSync('dpkg', ['--extract', archive, name], { cwd: folder });
    return fontsIn(join(folder, name), files);
  });
  const modules = dirname(dirname(require.resolve('pdfjs-dist/package.json')));
  return [...debian, ...Object.entries(NPM_FONTS).flatMap(([path, files]) => fontsIn(join(modules, path), files))];
}

function fontsIn(folder: string, files: RegExp): string[] {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((path) => /\.[ot]tf$/.test(path) && files.test(basename(path)))
    .sort()
    .map((path) => join(folder, path));
}
