// Symbol fonts keep their checkboxes and ticks at the codes of letters, and files seldom say what those mean.
import { piCharacter, symbolCharacter } from './mathsFonts';
import type { PdfFont, PdfGlyph } from './pdfjsInternals';

type Symbols = Record<number, string | undefined>;

// prettier-ignore
const FONTS: [name: RegExp, symbols: Symbols][] = [
  [/wingdings[ _-]?3/i, {}],
  [/wingdings[ _-]?2/i, {
    0x2a: '☐', 0x4f: '✗', 0x50: '✓', 0x51: '☒', 0x52: '☑', 0x53: '☒', 0x54: '☒', 0x55: '◉', 0x56: '◉',
    0x98: '●', 0x99: '○', 0x9a: '○', 0x9d: '◉', 0x9e: '◉', 0xa2: '■', 0xa3: '☐', 0xa4: '❑',
  }],
  [/wingdings/i, {
    0x6c: '●', 0x6d: '❍', 0x6e: '■', 0x6f: '☐', 0x70: '❑', 0x71: '❑', 0x72: '❒', 0x78: '☒',
    0xa1: '○', 0xa4: '◉', 0xa8: '☐', 0xfb: '✗', 0xfc: '✓', 0xfd: '☒', 0xfe: '☑',
  }],
  [/webdings/i, { 0x61: '✓', 0x63: '☐', 0x67: '■', 0x72: '✗' }],
  [/dingbats|monotype ?sorts/i, {
    0x33: '✓', 0x34: '✔', 0x35: '✕', 0x36: '✖', 0x37: '✗', 0x38: '✘',
    0x6c: '●', 0x6d: '❍', 0x6e: '■', 0x6f: '❏', 0x70: '❐', 0x71: '❑', 0x72: '❒',
  }],
];
// Windows puts a symbol font's 256 codes here, in the private use area.
const PRIVATE_USE_START = 0xf000;
// pdf.js assumes Mac OS Roman for a symbol font with no encoding. That has these characters at the codes above.
const MAC_ROMAN: Symbols = { 0x98: 'ò', 0x99: 'ô', 0x9a: 'ö', 0x9d: 'ù', 0x9e: 'û', 0xa1: '°', 0xa4: '§', 0xa8: '®' };

// The usual encodings have these characters at the other codes above.
const ENCODING_ARTEFACT = /[˚¸˝˛˜™šžŸ]/;

const SYMBOL_FONT = /^([A-Z]{6}\+)?(Symbol(MT|PS|Std)?|StandardSym\w*)\b/i;

/** Gives the checkbox, tick, radio button or sign of maths that a glyph draws, where its font's name and its code or name tell. */
export function symbolOf(
  { name = '', composite }: PdfFont,
  { unicode, originalCharCode: code, name: glyphName }: PdfGlyph,
): string | undefined {
  const named = glyphName && piCharacter(glyphName);
  if (named) return named;
  const stated = unicode.charCodeAt(0);
  if (stated >= PRIVATE_USE_START && SYMBOL_FONT.test(name)) return symbolCharacter(stated - PRIVATE_USE_START);
  const symbols = FONTS.find(([pattern]) => pattern.test(name))?.[1];
  if (!symbols || unicode.length !== 1) return undefined;
  if (stated >= PRIVATE_USE_START) return symbols[stated - PRIVATE_USE_START];
  // With no map, a composite font's code is only the glyph's number.
  if (composite) return stated === code ? undefined : symbols[stated];
  if (MAC_ROMAN[code] === unicode || ENCODING_ARTEFACT.test(unicode)) return symbols[code];
  return symbols[stated];
}
