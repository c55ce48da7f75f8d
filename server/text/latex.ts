import katex from 'katex';

const TOKEN = /<(?:mi|mn|mo|mtext)\b[^>]*>([^<]*)(?=<)/g;
const ENTITIES: Record<string, string> = { '&lt;': '<', '&gt;': '>', '&amp;': '&', '&quot;': '"', '&#x27;': "'" };
// One drawn symbol has several codes.
const ALIKE: [RegExp, string][] = [
  [/[−–]/g, '-'],
  [/[∣│]/g, '|'],
  [/[∥‖]/g, '||'],
  [/[⋅∙•]/g, '·'],
  [/∗/g, '*'],
  [/[′’]/g, "'"],
  [/⋯/g, '···'],
  [/∆/g, 'Δ'],
  [/∶/g, ':'],
];

/** The symbols of plain text, without spaces and accents. */
export function symbolsIn(text: string): string[] {
  const plain = ALIKE.reduce(
    (result, [from, to]) => result.replace(from, to),
    text.replace(/[\^~ˆ˜ˉ¯‾˙¨ˇ]/g, '').normalize('NFKD'),
  );
  return [...plain.replace(/[\s\p{Cf}]|(?!\u0338)\p{M}/gu, '')];
}

/** The symbols that a formula draws, in order, or nothing if it does not render. */
export function symbolsOf(latex: string): string[] | undefined {
  try {
    const mathMl = katex.renderToString(latex, {
      output: 'mathml',
      displayMode: true,
      strict: 'ignore',
      maxExpand: 2000,
    });
    const text = [...mathMl.replace(/<mphantom>.*?<\/mphantom>/g, '').matchAll(TOKEN)]
      .map(([, token]) => token)
      .join('');
    return symbolsIn(text.replace(/&[#\w]+;/g, (entity) => ENTITIES[entity] ?? ''));
  } catch {
    return undefined;
  }
}
