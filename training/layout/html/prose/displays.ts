// What is set apart from the running text: figures, tables, listings, formulas and boxes.
import { listing } from '../../content/listings';
import { tableContent } from '../../content/tables';
import { oneOf, person } from '../../content/wording';
import { perKit, type Kit } from '../kit';
import { box, escape, maybe, region, span } from '../markup';
import { htmlFigure, htmlTable, PHOTOGRAPHS, tableLook } from '../objects';
import { caption, heading, list, paragraph, sentences } from '../text';

const isPeriodical = ({ genre }: Kit): boolean => genre === 'magazine' || genre === 'newspaper';
const apart = ({ dice }: Kit): string => `break-inside:avoid;margin:${dice.between(0.5, 1.5)}em 0;`;
const tableLookOf = perKit(({ dice }) => tableLook(dice));

function sourceNote({ dice, writer }: Kit): string {
  const text = `${oneOf(dice, 'Source:|Source:|Note:|Notes.|*|Abbreviations:|Photo:')} ${escape(writer.phrase(2, 22))}.`;
  return region('text', text, `font-size:${dice.between(0.7, 0.9)}em;line-height:1.2;margin-top:.4em`);
}

export function figure(kit: Kit, width: number, tallest = kit.height * 0.33): string {
  const { dice, writer } = kit;
  const picture = (wide: number): string =>
    htmlFigure(
      dice,
      writer,
      wide,
      Math.min(tallest, wide * dice.between(0.4, 0.9)),
      isPeriodical(kit) && dice.chance(0.85) ? PHOTOGRAPHS : undefined,
    );
  const form = dice.weighted({
    below: 10,
    above: 2,
    bare: 2,
    beside: width > 450 ? 2 : 0,
    pair: width > 450 ? 1.5 : 0,
  });
  if (form === 'beside') {
    const parts = [box(picture(width * 0.66), 'flex:none'), caption(kit, 'figure', 'flex:1;text-align:left;margin:0')];
    return box(
      (dice.chance(0.5) ? parts : parts.reverse()).join(''),
      `${apart(kit)}display:flex;gap:16px;align-items:${oneOf(dice, 'start|end')}`,
    );
  }
  if (form === 'pair') {
    const half = (): string => box(picture(width / 2 - 12) + caption(kit, 'figure'), 'flex:1;min-width:0');
    return box(half() + half(), `${apart(kit)}display:flex;gap:24px`);
  }
  const drawn = picture(width * (isPeriodical(kit) || dice.chance(0.4) ? 1 : dice.between(0.55, 1)));
  const parts = {
    below: () => drawn + caption(kit, 'figure'),
    above: () => caption(kit, 'figure') + drawn + maybe(dice, 0.6, sourceNote(kit)),
    bare: () => drawn,
  };
  return box(parts[form](), apart(kit) + maybe(dice, 0.06, 'border:1px solid #888;padding:.5em'));
}

/** A figure at one side, with the paragraphs that wrap round it. */
export function wrappedFigure(kit: Kit, width: number): string {
  const { dice, writer } = kit;
  const [wide, side] = [width * dice.between(0.3, 0.5), dice.pick(['left', 'right'])];
  const drawn =
    htmlFigure(dice, writer, wide, wide * dice.between(0.6, 1.2)) +
    maybe(dice, width > 380 ? 0.7 : 0.2, caption(kit, 'figure'));
  const floated = box(drawn, `float:${side};width:${wide}px;break-inside:avoid;margin:.3em 1em .4em;margin-${side}:0`);
  const text = dice.several(1, 3, () => paragraph(kit, sentences(kit, 2, 5))).join('');
  return box(floated + text, 'display:flow-root');
}

export function table(kit: Kit, width: number): string {
  const { dice, writer } = kit;
  const content = tableContent(dice, writer, Math.max(2, Math.min(8, Math.floor(width / 75))), dice.whole(4, 10));
  const grid = htmlTable(dice, content, tableLookOf(kit));
  const place = kit.genre === 'readme' ? 'none' : dice.weighted({ above: 7, below: 1.5, none: 2 });
  const label = place === 'none' ? '' : caption(kit, 'table');
  return box(place === 'below' ? grid + label : label + grid + maybe(dice, 0.3, sourceNote(kit)), apart(kit));
}

const codeLook = perKit(({ dice, design }) => {
  const padding = `padding:${dice.between(0.3, 1.2)}em;`;
  const frames = {
    shaded: `background:${dice.pick(['#f6f8fa', '#eee', design.tint])};${padding}border-radius:${dice.pick([0, 5])}px`,
    boxed: `border:1px solid #999;${padding}${maybe(dice, 0.5, 'background:#f8f8f8')}`,
    bare: '',
    indented: `padding-left:${dice.between(1, 4)}em`,
    ruled: 'border-block:1px solid #333;padding-block:.4em',
    barred: `border-left:3px solid ${design.accent};padding-left:1em`,
    dark: `background:#282c34;color:#eee;${padding}`,
  };
  const frame = dice.weighted({ shaded: 5, boxed: 3, bare: 3, indented: 2.5, ruled: 1, barred: 0.6, dark: 0.7 });
  const scale = dice.between(0.76, 1);
  return {
    scale,
    isNumbered: dice.chance(0.17),
    isHighlighted: frame !== 'dark' && dice.chance(0.5),
    style: `font:${scale}em/${dice.between(1.15, 1.5)} ${dice.chance(0.96) ? design.fonts.mono : design.fonts.sans};white-space:pre-wrap;margin:${dice.between(0.4, 1.2)}em 0;${frames[frame]}`,
  };
});

function highlight(line: string): string {
  const [code, comment] = line.split(/((?:^|\s)(?:#|\/\/) .*)/);
  const keywords = /\b(def|return|if|else|for|import|const|let|function|class|void|SELECT|FROM|WHERE|true|null)\b/g;
  return (
    escape(code).replace(keywords, span('$1', 'color:#007020;font-weight:700')) +
    (comment ? span(escape(comment), 'color:#60a0b0;font-style:italic') : '')
  );
}

export function code(kit: Kit, width: number): string {
  const { dice, writer, design } = kit;
  const { scale, isNumbered, isHighlighted, style } = codeLook(kit);
  const lines = listing(
    dice,
    writer,
    kit.corpus,
    dice.pick([6, 12, 24, 45]),
    Math.floor(width / (0.6 * scale * design.size)) - 5,
  ).split('\n');
  const gutter = (at: number): string =>
    isNumbered && lines.length > 1 ? span(`${String(at + 1).padStart(2)}  `, 'color:#888') : '';
  const html = lines.map((line, at) => gutter(at) + (isHighlighted ? highlight(line) : escape(line))).join('\n');
  const lead = maybe(dice, 0.5, paragraph(kit, `${escape(writer.phrase(1, 14))}:`));
  const label = region(
    'caption',
    `<b>Listing ${dice.whole(1, 20)}.</b> ${escape(writer.phrase(2, 8))}`,
    'font-size:.9em;margin:.5em 0',
  );
  return lead + maybe(dice, kit.genre === 'book' ? 0.3 : 0.03, label) + region('code', html, style);
}

export function formula(kit: Kit, width: number): string {
  const { dice, writer, design } = kit;
  const symbol = (): string =>
    `<i>${oneOf(dice, 'x|y|a|k|n|T|P|R|E|f|α|β|λ|σ|μ|θ')}</i>${dice.pick(['', '', '<sub>i</sub>', '<sub>0</sub>', '<sup>2</sup>', '(<i>t</i>)', '<sub>max</sub>'])}`;
  const product = (): string =>
    dice.pick([
      symbol(),
      symbol() + symbol(),
      `${dice.whole(2, 99)}${symbol()}`,
      `${oneOf(dice, 'log|exp|sin|∑|∫')} ${symbol()}`,
      `(1 − ${symbol()})`,
    ]);
  const fraction = (above: string, below: string): string =>
    span(
      box(above, 'border-bottom:1px solid #000') + box(below),
      'display:inline-block;vertical-align:middle;text-align:center;line-height:1.35',
    );
  const term = (): string => (dice.chance(0.3) ? fraction(product(), product()) : product());
  const side = (): string =>
    dice.several(1, width > 400 ? 4 : 2, term).reduce((left, right) => `${left} ${oneOf(dice, '+|+|−|×')} ${right}`);
  const worded = `${writer.name()} (%) = ${fraction(`${writer.name()} − ${symbol()}`, writer.name())} × 100`;
  const body = dice.chance(0.15)
    ? worded
    : `${symbol()} ${oneOf(dice, '=|=|=|≤|≈')} ${side()}${maybe(dice, 0.15, `<br>= ${side()}`)}${oneOf(dice, '|,|.')}`;
  const number = maybe(dice, 0.7, box(`(${oneOf(dice, '||2.|4.')}${dice.whole(1, 30)})`));
  const shown = region(
    'formula',
    box(body, `flex:1;${dice.chance(0.75) ? 'text-align:center' : 'padding-left:2em'}`) + number,
    `${apart(kit)}display:flex;align-items:center;font-family:${design.fonts.serif}`,
  );
  return (
    shown +
    maybe(
      dice,
      0.6,
      paragraph(
        kit,
        `where ${symbol()} is ${escape(writer.phrase(2, 9).toLowerCase())} and ${symbol()} is ${escape(writer.sentence())}`,
        'text-indent:0',
      ),
    )
  );
}

export function panelStyle({ dice, design }: Kit): string {
  const padding = `padding:${dice.between(0.5, 1.2)}em;`;
  return dice.pick([
    `${padding}background:${design.tint};`,
    `${padding}background:${design.tint};border-top:3px solid ${design.accent};`,
    `${padding}border:1px solid ${design.accent};`,
    `${padding}background:${design.accent};color:#fff;`,
    `border-block:2px solid ${design.accent};padding-block:.6em;`,
    `border-left:4px solid ${design.accent};padding-left:1em;`,
  ]);
}

export function panelHeading({ dice, writer, design }: Kit): string {
  const text = dice.chance(0.4)
    ? oneOf(
        dice,
        `Key points|At a glance|Did you know?|Box ${dice.whole(1, 9)}. ${writer.title(2, 5)}|Case study|In brief`,
      )
    : writer.title(1, 6);
  return region(
    'heading',
    escape(text),
    `font:700 ${dice.between(1, 1.35)}em/1.2 ${design.headFont};margin-bottom:.4em;${maybe(dice, 0.3, 'text-transform:uppercase')}`,
  );
}

export function callout(kit: Kit): string {
  const { dice } = kit;
  const content = dice.chance(0.5)
    ? paragraph(
        kit,
        `<b>${oneOf(dice, 'Note:|NOTE|Tip:|Warning!|CAUTION:|Important:|Definition 2.1.')}</b> ${sentences(kit, 1, 2)}`,
        'margin:0',
      )
    : panelHeading(kit) + (dice.chance(0.5) ? list(kit, 2, 4) : paragraph(kit) + maybe(dice, 0.4, paragraph(kit)));
  return box(
    content,
    `${apart(kit)}${panelStyle(kit)}--indent:0;--first-indent:0;--gap:.4em;font-size:${dice.between(0.88, 1)}em`,
  );
}

export function pullQuote(kit: Kit): string {
  const { dice, writer, design } = kit;
  const style = `font:${oneOf(dice, 'italic|700|400')} ${dice.between(1.2, 1.9)}em/1.2 ${design.headFont};color:${design.accent};text-align:${oneOf(dice, 'left|center')}`;
  const quote = region('text', `“${escape(writer.phrase(8, 20))}${oneOf(dice, '.|')}”`, style);
  return box(
    quote + maybe(dice, 0.4, region('text', `— ${person(dice, writer)}`, 'margin-top:.4em')),
    apart(kit) + maybe(dice, 0.5, 'border-block:1px solid #555;padding:.6em 0'),
  );
}

/** A heading in the margin, beside its text. */
export function sideHeaded(kit: Kit, width: number, html: string, style: string): string {
  const side = kit.dice.chance(0.85)
    ? heading(kit, 1, undefined, `margin:0;font-size:1.05em;overflow-wrap:anywhere;${style}`)
    : '';
  return box(box(side, `flex:0 0 ${width}px;padding-right:18px`) + box(html, 'flex:1;min-width:0'), 'display:flex');
}
