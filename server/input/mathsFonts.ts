// What the glyphs of the Symbol font and of the Pi fonts mean, for files that give no Unicode for them.

// Adobe's Symbol encoding, from the code 0x20 and from 0xA0. A space stands for a code that has no character of its own.
const SYMBOL_LOW = ' !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_ αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼';
const SYMBOL_HIGH = '€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…  ↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑           ⟩∫';
const SYMBOL_STARTS = { low: 0x20, high: 0xa0 };

/** The character at a code of the Symbol font. */
export function symbolCharacter(code: number): string | undefined {
  if (code === SYMBOL_STARTS.low) return ' ';
  const character: string | undefined =
    code < SYMBOL_STARTS.high ? SYMBOL_LOW[code - SYMBOL_STARTS.low] : SYMBOL_HIGH[code - SYMBOL_STARTS.high];
  return character === ' ' ? undefined : character;
}

// Linotype's Pi fonts name each glyph by its number in a catalogue. Each entry is a number, and the characters from it on.
// prettier-ignore
const CATALOGUE: [first: number, characters: string][] = [
  [9001, 'ΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩ'], [9251, 'αβγδεζηθικλμνξοπρσςτυφχψω'], [9278, 'ϕ'], [9280, 'ϵ'],
  [11001, '+−×÷=±∓'], [11009, '∞'], [11011, '∼'], [11013, '≡'], [11015, '≈'], [11021, '<>'], [11032, '′″°'],
  [11349, '≤≥'], [20849, '()[]{}'],
];
const BY_NAME = new Map(
  CATALOGUE.flatMap(([first, characters]) => [...characters].map((character, at) => [`H${first + at}`, character])),
);

export const piCharacter = (glyphName: string): string | undefined => BY_NAME.get(glyphName);
