// Symbol fonts keep their boxes and ticks at the codes of letters, and files seldom say what those mean.

type Signs = Record<number, string | undefined>;

// prettier-ignore
const FONTS: [name: RegExp, signs: Signs][] = [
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
const PRIVATE_PAGE = 0xf000;
const CODES = 0x100;
// What Mac OS Roman, which pdf.js assumes for a symbol font with no encoding, has at the codes above.
const MAC_ROMAN: Signs = { 0x98: 'ò', 0x99: 'ô', 0x9a: 'ö', 0x9d: 'ù', 0x9e: 'û', 0xa1: '°', 0xa4: '§', 0xa8: '®' };

/** The box, tick or button that a glyph draws, if its font and its code tell. `code` is the one in the page's content. */
export function signOf(
  { name = '', composite }: { name?: string; composite?: boolean },
  { unicode, originalCharCode: code }: { unicode: string; originalCharCode: number },
): string | undefined {
  const signs = FONTS.find(([pattern]) => pattern.test(name))?.[1];
  if (!signs || unicode.length !== 1) return undefined;
  const stated = unicode.charCodeAt(0);
  if (stated >= PRIVATE_PAGE) return signs[stated - PRIVATE_PAGE];
  // With no map, a composite font's code is only the glyph's number.
  if (composite) return stated === code ? undefined : signs[stated];
  const isFromEncoding = MAC_ROMAN[code] === unicode || /[˚¸˝˛˜™šžŸ]/.test(unicode);
  return isFromEncoding ? signs[code] : stated < CODES ? signs[stated] : undefined;
}
