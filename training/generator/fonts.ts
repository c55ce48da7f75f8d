import { execFileSync } from 'node:child_process';

/** A font family, and the ranges of code points that it has glyphs for. */
export interface Font {
  family: string;
  ranges: [first: number, last: number][];
}

// These come from the Debian packages in training/README.md. The list is fixed, so that a machine's other fonts change no page.
const TEXT_FAMILIES =
  `Liberation Serif, Liberation Sans, Carlito, Caladea, EB Garamond, Latin Modern Roman, Lato, Open Sans,
  Roboto, Linux Libertine O, Linux Biolinum O, Noto Serif, Noto Sans, DejaVu Sans, DejaVu Serif, TeX Gyre Termes, TeX Gyre Heros,
  TeX Gyre Pagella, TeX Gyre Schola, TeX Gyre Bonum, TeX Gyre Adventor`.split(/,\s+/);
const SCRIPT_FAMILIES = ['WenQuanYi Micro Hei', 'Noto Naskh Arabic', 'Noto Sans Hebrew', 'Noto Sans Devanagari'];
export const CODE_FAMILIES = ['Liberation Mono', 'DejaVu Sans Mono', 'Latin Modern Mono'];

/** Those of the generator's families that are installed. */
export function installedFonts(): Font[] {
  return [...TEXT_FAMILIES, ...SCRIPT_FAMILIES].flatMap((family) => {
    const faces = execFileSync('fc-list', ['--format', '%{charset}\n', `:family=${family}:slant=0`], {
      encoding: 'utf8',
    });
    const ranges = (faces.split('\n').sort().at(-1)?.match(/\S+/g) ?? []).map((range): [number, number] => {
      const [first, last = first] = range.split('-').map((digits) => parseInt(digits, 16));
      return [first, last];
    });
    return ranges.length > 0 ? { family, ranges } : [];
  });
}

/** The families that can draw all of `text`. A family for one script may leave ASCII to the fallback. */
export function familiesFor(text: string, fonts: readonly Font[]): string[] {
  const points = [...new Set(text.replace(/[\s\p{Cf}]/gu, ''))].map((character) => character.codePointAt(0)!);
  const covering = (families: readonly string[], from: number): string[] =>
    fonts
      .filter(({ family }) => families.includes(family))
      .filter(({ ranges }) =>
        points.every((point) => point < from || ranges.some(([first, last]) => point >= first && point <= last)),
      )
      .map(({ family }) => family);
  const usual = covering(TEXT_FAMILIES, 0);
  return usual.length > 0 ? usual : covering(SCRIPT_FAMILIES, 0x80);
}
