// Furniture that is put together row by row, as in a word processor: in any type, at any distance, and often in several tiers.
import { furnitureLine } from '../content/furniture';
import { houseLine, housePageNumber, houseRunningLine, type HouseSort } from '../content/houseLines';
import { addressLines, oneOf, organisation } from '../content/wording';
import { decoration, slots, stamps, type Furniture, type Place } from './furniture';
import { perKit, type Kit } from './kit';
import { box, escape, maybe, region, span } from './markup';
import { bitmapUrl } from './objects';

/** In pixels. A slide's furniture does not grow with its text. */
const LARGEST_BASE = 16;

const line = ({ dice, writer }: Kit, ...sorts: HouseSort[]): string =>
  escape(houseLine(dice, writer, dice.pick(sorts)));
const lines = (kit: Kit, fewest: number, most: number, ...sorts: HouseSort[]): string =>
  kit.dice.several(fewest, most, () => line(kit, ...sorts)).join('<br>');

function lettering(
  { dice, design }: Kit,
  scale = dice.pick([1, 1, dice.between(0.65, 0.9), dice.between(0.8, 1), dice.between(0.8, 1.2)]),
): string {
  const face = oneOf(
    dice,
    '||||||font-weight:700|font-weight:700|font-style:italic|font-style:italic|font-weight:700;font-style:italic|text-transform:uppercase',
  );
  const colour = dice.pick([design.ink, design.ink, design.ink, design.ink, design.accent, '#888']);
  const font = dice.pick([design.bodyFont, design.bodyFont, design.fonts.sans, design.fonts.serif]);
  return `font:${Math.max(8, Math.min(design.size, LARGEST_BASE) * scale)}px/${dice.between(1.1, 1.35)} ${font};color:${colour};${face};`;
}

const smallPrint = (kit: Kit, ...sorts: HouseSort[]): string =>
  box(
    line(kit, ...sorts),
    `${lettering(kit, kit.dice.between(0.6, 0.85))}text-align:${oneOf(kit.dice, 'left|left|center|justify')};`,
  );

export function logo({ dice, design }: Kit, height = dice.whole(30, 75)): string {
  const shape = `display:inline-block;vertical-align:middle;flex:none;height:${height}px;`;
  return dice.chance(0.65)
    ? `<img src="${bitmapUrl(dice)}" style="${shape}width:${height * dice.pick([1, dice.between(0.8, 2.6)])}px">`
    : span(
        '',
        `${shape}width:${height}px;border-radius:${dice.pick([0, height])}px;border:${dice.pick([4, height / 2])}px solid ${design.accent}`,
      );
}

const beside = (parts: string[], style = ''): string =>
  box(parts.join(''), `display:flex;align-items:center;gap:12px;${style}`);

/** A logo with a short name in display type, and perhaps a smaller line under it. */
function wordmark(kit: Kit): string {
  const { dice, writer, design } = kit;
  const name = dice.pick([
    writer.name(),
    writer.name().slice(0, dice.whole(3, 5)).toUpperCase(),
    organisation(dice, writer),
  ]);
  const size = dice.between(16, name.length > 12 ? 24 : 42);
  const under = maybe(dice, 0.55, box(escape(writer.title(1, 4)), `font-size:${dice.between(9, 15)}px`));
  const words = box(
    escape(name),
    `font:${oneOf(dice, '700|700|400|italic 700')} ${size}px/1.05 ${dice.pick([design.fonts.serif, design.fonts.sans])};color:${design.accent}`,
  );
  return beside(
    [maybe(dice, 0.8, logo(kit, dice.whole(26, 56))), box(words + under)],
    'display:inline-flex;text-align:left',
  );
}

/** The ruled block of a controlled document, which is furniture though it looks like a table. */
function controlBlock(kit: Kit, place: Place, number: string): string {
  const { dice, writer } = kit;
  const cell = (html: string, more = ''): string =>
    box(html, `border:1px solid #333;margin:0 -1px -1px 0;padding:.2em .5em;align-content:center;${more}`);
  const depth = dice.whole(place === 'head' ? 2 : 1, place === 'head' ? 4 : 2);
  const tall = `grid-row:span ${depth};text-align:center;`;
  const name = escape(dice.pick([organisation(dice, writer), writer.title(2, 6)]));
  const spanning = place === 'head' ? cell(logo(kit, 18 * depth), tall) + cell(name, `${tall}font-weight:700`) : '';
  const count = place === 'head' ? depth : 3 * depth;
  const facts = dice.several(count, count, (at) => cell((at === count - 1 && number) || line(kit, 'control')));
  return box(
    spanning + facts.join(''),
    `display:grid;grid-template-columns:auto auto auto;${lettering(kit, dice.between(0.7, 0.95))}`,
  );
}

function band(kit: Kit, place: Place, number: string): string {
  const { dice, writer, width, genre } = kit;
  if (dice.chance(['report', 'manual'].includes(genre) ? 0.1 : 0)) return controlBlock(kit, place, number);
  const linked = (text: string): string =>
    /^(http|www)\S+$/.test(text) && dice.chance(0.5) ? span(text, 'color:#05c;text-decoration:underline') : text;
  const text = (letters: number): string => {
    const drafts = dice.several(4, 4, () => houseRunningLine(dice, writer, genre, place));
    return linked(escape(drafts.find(({ length }) => length < letters) ?? writer.title(1, 3)));
  };
  const stack = (share: number): string =>
    dice.several(1, dice.pick([1, 1, 1, 2, 3]), () => text((share * width) / 6)).join('<br>');
  const style = lettering(kit);
  const aligned = (html: string): string =>
    box(html, `text-align:${oneOf(dice, 'left|left|center|center|right|right')}`);
  const rows = {
    lone: (folio: string) => {
      const joint = dice.pick([' ', ' ', ' | ', ' - ', '&emsp;', '&emsp;&emsp;']);
      return aligned((dice.chance(0.6) ? [stack(1.3), folio] : [folio, stack(1.3)]).filter(Boolean).join(joint));
    },
    ends: (folio: string) => {
      const row = [stack(folio ? 1.2 : 0.55), '', folio ? span(folio, 'white-space:nowrap') : stack(0.45)];
      return slots(dice.chance(0.6) ? row : row.reverse());
    },
    three: (folio: string) =>
      slots(
        dice.pick([
          [stack(0.4), stack(0.4), folio],
          [stack(0.4), folio, stack(0.4)],
          [folio, stack(0.8), ''],
        ]),
      ),
    // Tabs and spaces put the pieces anywhere along the line.
    tabbed: (folio: string) =>
      box(
        [text(width / 16), text(width / 20), folio]
          .map((piece) => box('', `flex:${dice.between(0, 1) ** 2}`) + box(piece))
          .join(''),
        'display:flex;gap:.8em',
      ),
    branded: (folio: string) => {
      const parts = [
        dice.chance(0.5) ? logo(kit, dice.whole(20, 50)) : wordmark(kit),
        box('', 'flex:1'),
        box([stack(0.5), folio].filter(Boolean).join('<br>')),
      ];
      return beside(dice.chance(0.6) ? parts : parts.reverse());
    },
  };
  const row = (folio: string): string =>
    rows[dice.weighted({ lone: 6, ends: 6, three: 2.5, tabbed: 1.5, branded: genre === 'book' ? 0.2 : 1.5 })](folio);
  const isApart = number !== '' && dice.chance(0.3);
  const tier = (html: string): string =>
    box(html, `margin-block:${dice.pick([0, dice.between(0.1, 1)])}em;${dice.chance(0.5) ? style : lettering(kit)}`);
  const tiers = [
    box(row(isApart ? '' : number), style + decoration(kit, place)),
    maybe(dice, 0.17, tier(rows[dice.pick(['lone', 'ends'] as const)](''))),
    maybe(
      dice,
      place === 'foot' ? 0.13 : 0,
      tier(smallPrint(kit, genre === 'paper' ? 'citeAs' : 'smallPrint', 'smallPrint')),
    ),
  ];
  if (isApart) tiers.splice(dice.pick([0, 3]), 0, tier(aligned(number)));
  return tiers.join('');
}

/** The head of a journal's first page, with its name in display type. */
export function journalMasthead(kit: Kit): string {
  const { dice, design } = kit;
  const details = (most: number): string => box(lines(kit, 1, most, 'issue', 'serial', 'serial', 'contact'));
  const name = box(
    line(kit, 'periodical'),
    `font:${oneOf(dice, '700|700|400|italic 700')} ${dice.between(14, 28)}px/1.15 ${dice.pick([design.headFont, design.fonts.serif])};color:${design.accent}`,
  );
  const tint = maybe(dice, 0.35, `background:${design.tint};padding:.5em;`);
  const forms = {
    flanked: () =>
      beside([logo(kit), box(name + details(3), `flex:1;text-align:center;${tint}`), maybe(dice, 0.5, logo(kit))]),
    led: () => beside([logo(kit), box(name + details(3), `flex:1;text-align:${oneOf(dice, 'left|right')}`)], tint),
    centred: () => box(name + details(4), `text-align:center;${tint}`),
    marked: () =>
      slots(
        dice.pick([
          [wordmark(kit), '', details(4)],
          [details(4), '', wordmark(kit)],
        ]),
      ),
    plain: () => slots([details(4), '', maybe(dice, 0.7, box(lines(kit, 1, 3, 'serial')))]),
    banner: () =>
      beside(
        [name.replace(`color:${design.accent}`, ''), line(kit, 'serial')],
        `justify-content:space-between;background:${design.accent};color:#fff;padding:.7em 1em;margin-bottom:.4em`,
      ) + maybe(dice, 0.7, details(2)),
  };
  const strip = slots([line(kit, 'serial'), '', line(kit, 'serial', 'issue')]);
  const form = forms[dice.weighted({ flanked: 3, led: 2, centred: 2, marked: 2.5, plain: 3, banner: 1.2 })]();
  const rule = maybe(
    dice,
    0.6,
    `border-bottom:${oneOf(dice, '1px solid|2px solid|4px double|5px solid')} ${design.accent};padding-bottom:.4em;`,
  );
  return box(
    maybe(dice, 0.2, strip) +
      box(form, `margin-block:.3em;${rule}`) +
      maybe(dice, 0.15, slots([line(kit, 'issue'), '', line(kit, 'serial')])),
    lettering(kit, dice.between(0.7, 1)),
  );
}

/** The foot of a first page or a cover sheet: small print, and often a running foot under it. */
export function imprintBlock(kit: Kit, ...sorts: HouseSort[]): string {
  const { dice } = kit;
  const print = smallPrint(kit, ...sorts);
  const block = dice.chance(0.3) ? beside([logo(kit, dice.whole(20, 34)), print]) : print;
  const details = maybe(dice, 0.4, box(lines(kit, 1, 2, 'serial', 'contact'), lettering(kit, 0.75)));
  const frame = oneOf(dice, '||border-top:1px solid #444;padding-top:.4em|border:1px solid #444;padding:.4em');
  return (
    box(details + block, frame) +
    maybe(
      dice,
      0.6,
      box(
        slots([line(kit, 'issue', 'contact'), '', housePageNumber(dice)]),
        `margin-top:${dice.between(0.3, 1.5)}em;${lettering(kit, 0.8)}`,
      ),
    )
  );
}

/** An organisation's mark and address, over a document of any sort. */
export function letterhead(kit: Kit): string {
  const { dice, writer, design } = kit;
  const address = [
    organisation(dice, writer),
    ...addressLines(dice, writer),
    furnitureLine(dice, writer, 'contact'),
  ].map(escape);
  const aside = dice.pick([
    '',
    address.slice(dice.whole(0, 1), dice.whole(2, 5)).join('<br>'),
    lines(kit, 1, 3, 'control'),
    lines(kit, 1, 2, 'office'),
  ]);
  const mark = dice.chance(0.8) ? wordmark(kit) : logo(kit);
  const form = dice.pick([
    [mark, '', aside],
    [mark, '', aside],
    [aside, '', mark],
    ['', mark + maybe(dice, 0.7, box(address.slice(1).join(' • '), 'margin-top:.4em')), ''],
  ]);
  return box(
    slots(form),
    lettering(kit, dice.between(0.65, 1)) +
      maybe(dice, 0.4, `border-bottom:${dice.whole(1, 3)}px solid ${design.accent};padding-bottom:.5em`),
  );
}

/** The corner marks of a proof, and the printer's slug outside them. */
function cropMarks({ dice, writer }: Kit, [x, y]: readonly number[]): string {
  const marks = ['left', 'right'].flatMap((side) =>
    ['top', 'bottom'].map(
      (end) =>
        box('', `position:absolute;${side}:${x - 30}px;${end}:${y}px;width:22px;border-top:1px solid #000`) +
        box('', `position:absolute;${side}:${x}px;${end}:${y - 30}px;height:22px;border-left:1px solid #000`),
    ),
  );
  const slug = slots([escape(furnitureLine(dice, writer, 'slug')), '', furnitureLine(dice, writer, 'timestamp')]);
  return maybe(
    dice,
    0.65,
    marks.join('') +
      maybe(
        dice,
        0.7,
        region(
          'furniture',
          slug,
          `position:absolute;inset:auto ${x + 12}px;${dice.pick(['top', 'bottom'])}:${y - 28}px;font-size:${dice.between(8, 12)}px`,
        ),
      ),
  );
}

export const houseFurniture = perKit((kit): Furniture => {
  const { dice, design, paper } = kit;
  const number = housePageNumber(dice);
  const numbered = dice.weighted({ head: 3, foot: 6, neither: 1.5 });
  const lettered = dice.weighted({ head: 3.5, foot: 2.5, both: 4.5, neither: 1 });
  const [head, foot] = (['head', 'foot'] as const).map((place) => {
    const folio = numbered === place ? number : '';
    if (lettered === place || lettered === 'both') return band(kit, place, folio);
    return folio && box(folio, `${lettering(kit)}text-align:${oneOf(dice, 'center|center|right|right|left')}`);
  });
  // A library or a court adds its stamp at the very edge, outside the page's own furniture.
  const stamped =
    dice.chance(kit.genre === 'paper' ? 0.25 : 0.08) && !design.trim ? dice.pick(['top', 'bottom', 'bottom']) : '';
  const stamp =
    stamped &&
    region(
      'furniture',
      lines(kit, 1, paper[0] > 700 ? 2 : 1, kit.genre === 'transcript' ? 'filing' : 'stamp'),
      `position:absolute;inset:auto ${dice.between(8, 50)}px;${stamped}:${dice.between(3, 12)}px;font:${dice.between(8, 12)}px/1.15 ${dice.pick([design.fonts.sans, design.fonts.serif])};color:${oneOf(dice, '#000|#000|#777|#00c')};text-align:${oneOf(dice, 'left|center|center|right')}`,
    );
  const edge = (end: string): number =>
    (design.trim?.[1] ?? 0) +
    (stamped === end ? 32 : 0) +
    dice.between(12, paper[1] * dice.pick([0.05, 0.07, 0.07, 0.12]));
  const clearance = (): number =>
    dice.pick([dice.between(4, 12), dice.between(8, 24), dice.between(14, 34), dice.between(24, 64)]);
  const margin = design.trim ? cropMarks(kit, design.trim) : stamp + stamps(kit, () => number)(0);
  return {
    head: () => head,
    foot: () => foot,
    margin: () => margin,
    spacing: { edges: [edge('top'), edge('bottom')], clearances: [clearance(), clearance()] },
  };
});
