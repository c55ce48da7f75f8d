import katex from 'katex';
import type { Dice } from './dice';
import { CODE_FAMILIES } from './fonts';
import { escape, group, labelled, type Part, type Workshop } from './part';

type PlainKind = 'title' | 'text' | 'caption' | 'footnote' | 'header' | 'footer';

export function plain(kind: PlainKind, text: string, className: string = kind, style = ''): Part {
  return labelled({ kind, text }, className, escape(text), style);
}

export function paragraph({ dice, writer }: Workshop, fewest: number, most: number): Part {
  const text = writer.paragraph(fewest, most);
  if (dice.chance(0.1)) {
    const lead = `${writer.phrase(1, 4)}${dice.pick(['.', ':'])}`;
    return labelled({ kind: 'text', text: `${lead} ${text}` }, 'text', `<b>${escape(lead)}</b> ${escape(text)}`);
  }
  return plain('text', text, dice.chance(0.06) ? 'quote' : 'text');
}

export function heading({ dice, writer }: Workshop, level: number): Part {
  const number = dice.several(level, level + 1, () => dice.whole(1, 9)).join('.');
  const words = dice.chance(0.6) ? writer.title(1, 6) : writer.phrase(2, 8);
  const text = dice.weighted({
    [words]: 5,
    [`${number} ${words}`]: 3,
    [`${number}. ${words}`]: 1,
    [words.toUpperCase()]: 1,
  });
  return labelled({ kind: 'heading', text, level }, `heading${level}`, escape(text));
}

export function section(shop: Workshop): Part {
  return group([heading(shop, shop.dice.whole(1, 2)), paragraph(shop, 1, 4)], '');
}

export function list({ dice, writer }: Workshop): Part {
  const [bullet, isOrdered, isLong, nests] = [
    dice.pick(['•', '•', '–']),
    dice.chance(0.4),
    dice.chance(0.55),
    dice.chance(0.25),
  ];
  const gap = dice.pick([0, 0.15, 0.4, 0.7]);
  let count = 0;
  const items = dice.several(2, 7, (index) => {
    const depth = nests && index > 0 && dice.chance(0.4) ? 1 : 0;
    const number = isOrdered && depth === 0 ? ++count : undefined;
    const text = isLong ? writer.paragraph(1, 2) : writer.phrase(2, 9);
    const inner = `<span class="marker">${number ? `${number}.` : bullet}</span>${escape(text)}`;
    return labelled(
      { kind: 'list', text, depth, number },
      'item',
      inner,
      `margin: 0 0 ${gap}em ${2.2 + 1.6 * depth}em`,
    );
  });
  const opening = dice.chance(0.5) ? [plain('text', `${writer.sentence().slice(0, -1)}:`)] : [];
  return group([...opening, ...items]);
}

export function references({ dice, writer }: Workshop): Part[] {
  const [style, first] = [dice.chance(0.5), dice.chance(0.4) ? dice.whole(1, 40) : 0];
  return dice.several(30, 30, (index) =>
    plain('text', `${first ? `[${first + index}] ` : ''}${writer.reference(style)}`, 'hanging'),
  );
}

export function footnotes({ dice, writer }: Workshop): Part[] {
  const first = dice.whole(1, 90);
  return dice.several(1, 5, (index) => {
    const note = dice.chance(0.5) ? writer.reference(false) : dice.chance(0.2) ? 'Ibid.' : writer.paragraph(1, 2);
    const inner = `<sup>${first + index}</sup> ${escape(note)}`;
    return labelled({ kind: 'footnote', text: `${first + index} ${note}` }, 'footnote', inner);
  });
}

export function contents({ dice, writer }: Workshop): Part[] {
  const leader = dice.chance(0.6) ? 'border-bottom: 2px dotted' : '';
  let page = dice.whole(1, 9);
  return dice.several(8, 28, (index) => {
    const entry = `${dice.chance(0.6) ? `${index + 1}. ` : ''}${writer.title(2, 7)}`;
    page += dice.whole(1, 12);
    const inner = `${escape(entry)}<span style="flex: 1; margin: 0 4px 5px; ${leader}"></span>${page}`;
    return labelled({ kind: 'text', text: `${entry} ${page}` }, '', inner, 'display: flex; margin-bottom: 0.5em');
  });
}

export function form({ dice, writer }: Workshop): Part {
  const checkbox = (): Part => {
    const [text, checked] = [writer.phrase(1, 6), dice.chance(0.4)];
    return labelled(
      { kind: 'checkbox', text, checked },
      'field',
      `<span class="tick">${checked ? 'X' : '&nbsp;'}</span>${escape(text)}`,
    );
  };
  const field = (): Part => {
    const [name, value] = [
      `${writer.title(1, 3)}:`,
      dice.pick([writer.date(), writer.name(), String(dice.whole(100, 99999))]),
    ];
    const inner = `<b>${escape(name)}</b> <span style="border-bottom: 1px solid; padding: 0 3em 0 0.5em">${escape(value)}</span>`;
    return labelled({ kind: 'text', text: `${name} ${value}` }, 'field', inner);
  };
  return group(dice.several(2, 5, dice.chance(0.4) ? checkbox : field));
}

export function listing({ dice, corpus }: Workshop): Part {
  const text = dice.pick(corpus.listings);
  const style = `font-family: '${dice.pick(CODE_FAMILIES)}'; ${dice.pick(['', 'background: #f2f2f2', 'border: 1px solid #999'])}`;
  return labelled({ kind: 'code', text, language: 'python' }, 'code', escape(text), style);
}

export function formula({ dice }: Workshop): Part {
  const text = `${term(dice, 0)} ${dice.pick(['=', '=', '\\leq', '\\approx'])} ${expression(dice, 2)}`;
  const part = labelled(
    { kind: 'formula', text },
    'formula',
    katex.renderToString(text, { displayMode: true, output: 'html' }),
  );
  const number = dice.chance(0.5) ? `<span class="number">(${dice.whole(1, 30)})</span>` : '';
  return { ...part, html: `<div style="position: relative">${part.html}${number}</div>` };
}

function expression(dice: Dice, depth: number): string {
  return dice
    .several(1, depth + 1, (index) => `${index > 0 ? dice.pick(['+ ', '- ']) : ''}${term(dice, depth)}`)
    .join(' ');
}

function term(dice: Dice, depth: number): string {
  const letter = (): string =>
    dice.pick([...'abfhkmnptuvxyELQRT', '\\alpha', '\\beta', '\\theta', '\\lambda', '\\sigma']);
  const inner = (): string => expression(dice, depth - 1);
  const simple = [
    letter,
    () => `${letter()} _ { ${dice.pick([...'01ijn'])} }`,
    () => `${letter()} ^ { ${dice.whole(2, 4)} }`,
    () => `${dice.whole(2, 9)} ${letter()}`,
    () => `${letter()} ( ${letter()} )`,
  ];
  const nested = [
    () => `\\frac { ${inner()} } { ${term(dice, 0)} }`,
    () => `\\sqrt { ${inner()} }`,
    () => `\\sum _ { i = 1 } ^ { n } ${term(dice, depth - 1)}`,
    () => `\\int _ { 0 } ^ { ${letter()} } ${term(dice, 0)} \\, d x`,
    () => `${letter()} \\left ( ${inner()} \\right )`,
  ];
  return dice.pick(depth > 0 && dice.chance(0.6) ? nested : simple)();
}

/** Puts a caption over or under a table or a figure, and sometimes a note of its source. */
export function captioned({ dice, writer }: Workshop, part: Part, word: string, above: number): Part {
  const number = dice.several(1, 2, () => dice.whole(1, 12)).join('.');
  const words = dice.chance(0.6) ? writer.phrase(3, 12) : writer.paragraph(1, 2);
  const caption = dice.chance(0.85) ? [plain('caption', `${word} ${number}${dice.pick(['.', ':', ''])} ${words}`)] : [];
  const source = dice.chance(0.3) ? [plain('text', `Source: ${writer.title(2, 5)}, ${writer.year()}.`, 'note')] : [];
  return group(dice.chance(above) ? [...caption, part, ...source] : [part, ...caption, ...source], 'float');
}
