import { memoizeWeakly } from '../../util/collections';
import type { Font, Glyph } from '../../core/drawing';

const MATHS_FONT =
  /^(CM(MI|SY|EX|BSY)|MS[AB]M|EU[RFSE]|rsfs|stmary|wasy|r?[tp]xb?(mi|sy|ex)|n[tp]xb?(mi|sy|ex)|MT(MI|SY|EX|2)|MT-?Extra|Kp--M|dsrom|bbm)|Math/i;
const EXTENSION_FONT = /^(CMEX|EUEX|[tp]xex|n[tp]xex|MTEX)|Extension|-Ex-/i;
const STYLES: [font: RegExp, letters: RegExp, command: string][] = [
  [/^(MSBM|dsrom|bbm|[tp]xsyb)|-Syb-/i, /[A-Z]/, 'mathbb'],
  [/^EUF/i, /[A-Za-z]/, 'mathfrak'],
  [/^(CMB?SY|EUS|rsfs|[tp]xb?sy$)|Math.*Symbol|-Sy-/i, /[A-Z]/, 'mathcal'],
];
// TeX's fonts of large symbols often have no Unicode map. This is their encoding, OMX, from code 0; a ? is a mere piece.
const OMX =
  '()[]⌊⌋⌈⌉{}⟨⟩|‖/\\()()[]⌊⌋⌈⌉{}⟨⟩/\\()[]⌊⌋⌈⌉{}⟨⟩/\\/\\(' +
  ')[]????{}??????????⟨⟩⨆⨆∮∮⨀⨀⨁⨁⨂⨂∑∏∫⋃⋂⨄⋀⋁∑∏∫⋃⋂⨄⋀⋁∐∐ˆˆˆ˜˜˜[]⌊⌋⌈⌉{}√√√√√??‖↑↓????⇑⇓';

const respelling = (codes: string, symbols: string): Record<string, string> =>
  Object.fromEntries([...codes].map((code, at) => [code, symbols[at]]));

// These fonts leave other symbols at the codes of letters. With `isWhole`, other ASCII is unknown.
const UNMAPPED: [font: RegExp, symbols: Record<string, string | undefined>, isWhole?: true][] = [
  [/^(CMB?SY\d|[tp]xb?sy$|n[tp]xb?sy$)|-Sy-|MathSymbols/i, { '6': '\u0338', '7': '↦' }],
  [/^n?[tp]xb?syc|-Syc-/i, { ',': '≠', '\x1b': '≅', '<': '∉', B: ':=' }, true],
  // In journals' copies of TeX's fonts, "f(x, y) = 0.5" is spelt "fðx; yÞ ¼ 0:5".
  [/TeX_?CM_?(Bold_?)?Maths_?Symbols/i, respelling('¼þðÞ½fghijkr!/012689', '=+()[{}⟨⟩|‖∇→∝′∞∈\u0338∀∃')],
  [/TeX_?CM_?(Bold_?)?Maths_?Italic/i, respelling(':;=@', '.,/∂')],
  // In these Pi fonts, "P < 0.05, n = 12" is spelt "P , 0.05, n 5 12".
  [
    /Math(ematical)?Pi-?(One|1)|GreekwithMathPi/i,
    respelling('123456789,.#$abgdhuklmnprstfxvD', '+−×÷=±∓°′<>≤≥αβγδηθκλμνπρστϕχωΔ'),
  ],
];

function table(pairs: string): Map<string, string> {
  return new Map(
    pairs
      .trim()
      .split(/\s+/)
      .map((pair) => [pair[0], `\\${pair.slice(1)}`]),
  );
}

const COMMANDS = table(String.raw`
  αalpha βbeta γgamma δdelta ϵepsilon εvarepsilon ζzeta ηeta θtheta ϑvartheta ιiota κkappa λlambda μmu µmu νnu ξxi πpi
  ϖvarpi ρrho ϱvarrho σsigma ςvarsigma τtau υupsilon ϕphi φvarphi χchi ψpsi ωomega ΓGamma ΔDelta ∆Delta ΘTheta ΛLambda
  ΞXi ΠPi ΣSigma ΥUpsilon ΦPhi ΨPsi ${'\u03A9'}Omega ${'\u2126'}Omega ±pm ∓mp ×times ÷div ·cdot ⋅cdot ∘circ ◦circ •bullet ∙bullet
  ⋆star ⊕oplus ⊖ominus ⊗otimes ⊙odot ∧wedge ∨vee ∩cap ∪cup ⊔sqcup ∖setminus \backslash ≤leq ≥geq ⩽leqslant ⩾geqslant
  ≠neq ≈approx ≡equiv ∼sim ~sim ≃simeq ≅cong ∝propto ≪ll ≫gg ≺prec ≻succ ⊂subset ⊃supset ⊆subseteq ⊇supseteq ∈in ∉notin ∋ni
  ⊥perp ⊤top ⊢vdash ∥| ‖| →to ←leftarrow ↔leftrightarrow ⇒Rightarrow ⇐Leftarrow ⇔Leftrightarrow ↦mapsto ↑uparrow ↓downarrow
  ⇌rightleftharpoons ⇋leftrightharpoons ∞infty ∂partial ∇nabla ∀forall ∃exists ¬neg ∅emptyset ℓell ℏhbar ℜRe ℑIm ℵaleph ℘wp
  †dagger ∠angle △triangle …ldots ⋯cdots ⋮vdots ⋱ddots ∑sum ∏prod ∐coprod ∫int ∬iint ∮oint ⋃bigcup ⋂bigcap ⋀bigwedge
  ⋁bigvee ⨁bigoplus ⨂bigotimes ⨀bigodot ⨆bigsqcup ⨄biguplus √surd ⟨langle ⟩rangle ${'\u2329'}langle ${'\u232A'}rangle ⌊lfloor ⌋rfloor
  ⌈lceil ⌉rceil ′prime ıimath {{ }} %% ## && $$ __ ^wedge ${'\uFFFD'}square`);
const ACCENTS = table(
  '\u0302hat \u0303tilde \u0304bar \u0307dot \u0308ddot \u030Ccheck \u0306breve \u0301acute \u0300grave \u20D7vec \u0338not',
);
const RESPELT: Record<string, string | undefined> = {
  '−': '-',
  '–': '-',
  '∗': '*',
  '∣': '|',
  '∶': ':',
  '’': "'",
  '°': '^\\circ',
};
// Each of Unicode's styled alphabets starts at one of these code points.
const ALPHABETS: [start: number, command: string][] = [
  [0x1d400, 'mathbf'],
  [0x1d434, ''],
  [0x1d468, 'boldsymbol'],
  [0x1d49c, 'mathcal'],
  [0x1d504, 'mathfrak'],
  [0x1d538, 'mathbb'],
  [0x1d56c, ''],
];

export const FUNCTION_NAME =
  /^(a(rc)?(sin|cos|tan)|(sin|cos|tan|cot)h?|sec|csc|log|ln|lg|exp|lim|min|max|sup|inf|det|dim|ker|deg|gcd|arg|Pr|b?mod)$/;
export const LARGE_OPERATOR = /[∑∏∐∫∬∮⋃⋂⋀⋁⨁⨂⨀⨆⨄]/;

const sortOf = memoizeWeakly(({ name }: Font) => ({
  isMaths: MATHS_FONT.test(name),
  isExtension: EXTENSION_FONT.test(name),
  unmapped: UNMAPPED.find(([pattern]) => pattern.test(name)),
}));

export function isMathsGlyph({ font, text }: Glyph): boolean {
  return sortOf(font).isMaths || (text > '\u2100' && /[\u{1D400}-\u{1D7FF}ℎ]/u.test(text));
}

/** Whether the glyph is a large bracket, operator or root, which hangs from its origin where a letter stands on it. */
export function isStretched({ font, text }: Glyph): boolean {
  return sortOf(font).isExtension || text === '√';
}

/** Returns what the glyph means, or nothing for a piece of a tall bracket, or where that is unknown. */
export function mendSymbol({ font, text }: Glyph): string {
  const { unmapped } = sortOf(font);
  if (unmapped) {
    const [, symbols, isWhole] = unmapped;
    return symbols[text] ?? (isWhole && text < '\x80' ? '' : text);
  }
  // A file that has a map gives brackets as themselves, and those codes are of rare sizes in OMX.
  if (!sortOf(font).isExtension || /^[()[\]{}|]$/.test(text) || text.charCodeAt(0) >= OMX.length) return text;
  return OMX[text.charCodeAt(0)].replace('?', '');
}

/** Returns the LaTeX of one character that has no accent and no style. */
export function commandOf(character: string): string {
  return COMMANDS.get(character) ?? RESPELT[character] ?? character;
}

/** Returns the glyph's LaTeX, and the command of its alphabet, such as `mathbf`. */
export function latexOf(glyph: Glyph): { latex: string; alphabet: string } {
  const [first, ...rest] = [...(COMMANDS.has(glyph.text) ? glyph.text : glyph.text.normalize('NFD'))];
  const alphabet = alphabetOf(first, glyph);
  const isStyled = /[\u{1D400}-\u{1D7FF}\u2102-\u2133]/u.test(first) && !COMMANDS.has(first);
  // The two forms of epsilon and of phi are one letter to NFKC.
  const plain = isStyled ? ({ '𝜖': 'ϵ', '𝜙': 'ϕ' }[first] ?? first.normalize('NFKC')) : first;
  const latex = rest.reduce((base, mark) => {
    const accent = ACCENTS.get(mark);
    return !accent ? base + commandOf(mark) : accent === '\\not' ? `\\not${base}` : `${accent}{${base}}`;
  }, commandOf(plain));
  return { latex, alphabet };
}

function alphabetOf(character: string, glyph: Glyph): string {
  const code = character.codePointAt(0) ?? 0;
  if (/[ℂℍℕℙℚℝℤ]/.test(character)) return 'mathbb';
  if (/[ℬℰℱℋℐℒℳℛ]/.test(character)) return 'mathcal';
  if (code > 0xffff) return ALPHABETS.findLast(([start]) => code >= start)?.[1] ?? '';
  const { name, bold, italic } = glyph.font;
  const style = STYLES.find(([font, letters]) => font.test(name) && letters.test(character));
  if (style) return style[2];
  if (bold && /[A-Za-z\d]/.test(character)) return italic ? 'boldsymbol' : 'mathbf';
  const isVariable = italic || /mi\d*$|^EUR/i.test(name);
  return /[A-Za-z]/.test(character) && !isVariable ? 'mathrm' : '';
}
