// Monospaced fonts for generated screenshots. They come from Debian and npm, and are unpacked in .tools/ and not installed.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';

const FOLDER = resolve('.tools', 'screen-fonts');
const FONTSOURCE_VERSION = '5.3.0';

/** The paths of a family's faces. */
export interface Faces {
  regular: string;
  bold?: string;
  italic?: string;
  light?: string;
}

/** Each family has its package, and the names of its regular, bold and italic files without their extensions. */
const DEBIAN: Record<string, [name: string, ...files: string[]]> = {
  '3270': ['fonts-3270', '3270-Regular'],
  Agave: ['fonts-agave', 'agave-r-autohinted', 'agave-b-autohinted'],
  'Anonymous Pro': ['fonts-anonymous-pro', 'Anonymous Pro Minus', 'Anonymous Pro Minus B', 'Anonymous Pro Minus I'],
  'Courier Prime': ['fonts-courier-prime', 'Courier Prime', 'Courier Prime Bold', 'Courier Prime Italic'],
  'Courier Prime Code': [
    'fonts-courier-prime',
    'Courier Prime Code',
    'Courier Prime Sans Bold',
    'Courier Prime Code Italic',
  ],
  'DejaVu Sans Mono': ['fonts-dejavu-core', 'DejaVuSansMono', 'DejaVuSansMono-Bold'],
  'Fantasque Sans Mono': [
    'fonts-fantasque-sans',
    'FantasqueSansMono-Regular',
    'FantasqueSansMono-Bold',
    'FantasqueSansMono-Italic',
  ],
  'Fira Code': ['fonts-firacode', 'FiraCode-Regular', 'FiraCode-Bold'],
  FreeMono: ['fonts-freefont-ttf', 'FreeMono', 'FreeMonoBold', 'FreeMonoOblique'],
  'Go Mono': ['fonts-go', 'Go-Mono', 'Go-Mono-Bold', 'Go-Mono-Italic'],
  Hack: ['fonts-hack', 'Hack-Regular', 'Hack-Bold', 'Hack-Italic'],
  Hermit: ['fonts-hermit', 'Hermit-medium', 'Hermit-bold'],
  Inconsolata: ['fonts-inconsolata', 'Inconsolata'],
  'JetBrains Mono': ['fonts-jetbrains-mono', 'JetBrainsMono-Regular', 'JetBrainsMono-Bold', 'JetBrainsMono-Italic'],
  'League Mono': ['fonts-league-mono', 'LeagueMono-Regular', 'LeagueMono-Bold'],
  'League Mono Narrow': ['fonts-league-mono', 'LeagueMono-NarrowRegular', 'LeagueMono-NarrowSemiBold'],
  'Liberation Mono': ['fonts-liberation2', 'LiberationMono-Regular', 'LiberationMono-Bold', 'LiberationMono-Italic'],
  Monoid: ['fonts-monoid', 'Monoid-Regular', 'Monoid-Bold', 'Monoid-Italic'],
  mononoki: ['fonts-mononoki', 'mononoki-Regular', 'mononoki-Bold', 'mononoki-Italic'],
  'Noto Mono': ['fonts-noto-mono', 'NotoMono-Regular'],
  'Noto Sans Mono': ['fonts-noto-mono', 'NotoSansMono-Regular', 'NotoSansMono-Bold'],
  Terminus: ['fonts-terminus', 'TerminusTTF-4.46.0'],
};

// prettier-ignore
const FONTSOURCE = [
  'atkinson-hyperlegible-mono', 'azeret-mono', 'cascadia-code', 'commit-mono', 'dm-mono', 'fira-mono', 'fragment-mono',
  'geist-mono', 'google-sans-code', 'ibm-plex-mono', 'inconsolata', 'maple-mono', 'overpass-mono', 'pt-mono', 'red-hat-mono',
  'reddit-mono', 'roboto-mono', 'share-tech-mono', 'sometype-mono', 'source-code-pro', 'space-mono', 'spline-sans-mono',
  'ubuntu-mono', 'victor-mono',
];

/** The cell network is not trained on these, so that the benchmark shows how it does on a font that is new to it. */
export const UNSEEN_FAMILIES = ['mononoki', 'commit-mono'];
export const FAMILIES = [...Object.keys(DEBIAN), ...FONTSOURCE];

/** Downloads the family if it is not there yet, which needs apt-get or npm. */
export function facesOf(family: string): Faces {
  const faces = ['400-normal', '700-normal', '400-italic', '300-normal'].map((face) => `${family}-latin-${face}`);
  const [name, ...files] = DEBIAN[family] ?? [`fontsource-${family}`, ...faces];
  const folder = join(FOLDER, name);
  if (!existsSync(folder)) unpack(family, name);
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort();
  const [regular, bold, italic, light] = files.map((file) => {
    const path = paths.find((one) => basename(one).replace(/\.([ot]tf|woff2)$/, '/') === `${file}/`);
    return path && join(folder, path);
  });
  if (!regular) throw new Error(`${folder} has no font ${files[0]}`);
  return { regular, bold, italic, light };
}

function unpack(family: string, name: string): void {
  mkdirSync(FOLDER, { recursive: true });
  const run = (program: string, ...args: string[]): unknown =>
    execFileSync(program, args, { cwd: FOLDER, stdio: 'pipe' });
  if (family in DEBIAN) {
    run('apt-get', 'download', '-qq', name);
    run(
      'dpkg',
      '--extract',
      readdirSync(FOLDER).find((file) => file.startsWith(`${name}_`))!,
      name,
    );
  } else {
    run('npm', 'pack', `@fontsource/${family}@${FONTSOURCE_VERSION}`);
    run('tar', 'xzf', `${name}-${FONTSOURCE_VERSION}.tgz`, `--one-top-level=${name}`);
  }
}
