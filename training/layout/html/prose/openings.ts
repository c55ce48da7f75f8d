// What stands above the text on the first page of a chapter, a feature or a report, and whole covers and letters.
import { furnitureLine } from '../../content/furniture';
import { addressLines, email, oneOf, organisation, person, roman, telephone } from '../../content/wording';
import { slots } from '../furniture';
import type { Kit } from '../kit';
import { box, escape, maybe, region, span } from '../markup';
import { htmlFigure, PHOTOGRAPHS } from '../objects';
import { flow, page } from '../page';
import { heading, paragraph, sentences, title } from '../text';
import { figure } from './displays';
import { fields } from './entries';
import { dropCapped, fill } from './fill';
import { titleBlock } from './journal';
import type { Layout, Matter } from './layouts';

/** Gives a whole page. `layout` sets the text under the opening. */
export type Opening = (kit: Kit, matter: Matter, index: number, layout: Layout) => string;

/** An opening page often has no running head, and then its title is the first thing on it. */
function above(top: (kit: Kit) => string, dropCapShare = 0): Opening {
  return (kit, matter, index, layout) => {
    const { dice } = kit;
    const start = dice.chance(dropCapShare)
      ? dropCapped(kit)
      : matter.mix.paragraph
        ? paragraph(kit, undefined, 'text-indent:0')
        : '';
    return page(kit, index, top(kit) + layout(kit, { ...matter, start }), dice.chance(0.6) ? { head: '' } : {});
  };
}

export const chapter = above((kit) => {
  const { dice, writer, design } = kit;
  const count = dice.whole(1, 19);
  const number = span(
    oneOf(dice, `Chapter ${count}|CHAPTER ${roman(count)}|${count}`),
    dice.chance(0.7)
      ? `display:block;font-size:${dice.pick([0.6, 0.8, 1, 1.8])}em;margin-bottom:.35em`
      : 'margin-right:.6em',
  );
  const style = `font:${dice.pick([400, 700])} ${dice.between(1.2, 2.6)}em/1.2 ${design.headFont};color:${design.accent};text-align:${oneOf(dice, 'left|left|center|center|right')};margin:${dice.between(0, 110)}px 0 ${dice.between(14, 70)}px`;
  const epigraph = region('text', sentences(kit, 1, 1), 'margin:0 0 2em 35%;font-style:italic;font-size:.9em');
  return (
    region('heading', `${maybe(dice, 0.8, number)} ${escape(writer.title(1, 7))}`, style) + maybe(dice, 0.15, epigraph)
  );
}, 0.3);

export const named = (names: string): Opening =>
  above((kit) =>
    heading(
      kit,
      0,
      oneOf(kit.dice, names),
      `font-size:${kit.dice.between(1.2, 2.2)}em;margin:${kit.dice.between(0, 2)}em 0 1em`,
    ),
  );

export const manuscript = above(titleBlock);

export const titled = above((kit) => {
  const { dice, writer, design } = kit;
  const subtitle = region(
    'text',
    escape(dice.pick([writer.phrase(3, 12), person(dice, writer), writer.date()])),
    `font-size:${dice.between(1, 1.3)}em;margin-bottom:.6em`,
  );
  const look = dice.pick([
    '',
    '',
    'text-align:center',
    'border-bottom:1px solid #bbb',
    `background:${design.tint};padding:.5em 1em`,
  ]);
  return box(title(kit) + maybe(dice, 0.45, subtitle), `margin-bottom:.8em;${look}`) + maybe(dice, 0.15, fields(kit));
});

export const feature = above((kit) => {
  const { dice, writer, design, width } = kit;
  const kicker = region(
    'text',
    escape(writer.phrase(1, 2)),
    `text-transform:uppercase;letter-spacing:.1em;font-weight:700;color:${design.accent}`,
  );
  const standfirst = region(
    'text',
    escape(writer.phrase(12, 30)),
    `font:${oneOf(dice, 'italic|400|700')} ${dice.between(1.15, 1.6)}em/1.25 ${design.headFont};margin-bottom:.6em`,
  );
  const byline = region(
    'text',
    `${oneOf(dice, 'By|BY|Words:|Text and photographs by')} ${person(dice, writer)}`,
    oneOf(dice, 'font-weight:700|font-style:italic|text-transform:uppercase'),
  );
  const headline = title(
    kit,
    writer.title(2, 8),
    `font-size:${dice.between(2.4, 5.2)}em;line-height:1.05;margin:.1em 0 .25em`,
  );
  const words = box(
    maybe(dice, 0.4, kicker) + headline + maybe(dice, 0.75, standfirst) + maybe(dice, 0.7, byline),
    `margin-bottom:1.5em;${maybe(dice, 0.3, 'text-align:center')}`,
  );
  const picture = maybe(dice, 0.65, figure(kit, width));
  return dice.chance(0.5) ? picture + words : words + picture;
}, 0.6);

export const memo = above(
  (kit) =>
    title(kit, oneOf(kit.dice, 'Memorandum|MEMO|Press Release|Minutes of the Meeting|Notice')) +
    fields(kit, 'To|From|Cc|Date|Subject|Re') +
    box('', 'border-top:1px solid #000;margin:.6em 0 1em'),
);

export const cover: Opening = (kit, _, index) => {
  const { dice, writer, design, width, height } = kit;
  const lines = [writer.phrase(4, 16), person(dice, writer), organisation(dice, writer), writer.date()].filter(() =>
    dice.chance(0.75),
  );
  const rest = lines.map((text) =>
    region('text', escape(text), `font-size:${dice.between(1, 1.5)}em;margin-top:${dice.between(8, height / 11)}px`),
  );
  const picture = maybe(
    dice,
    0.4,
    box(
      htmlFigure(dice, writer, width * dice.between(0.2, 1), height * dice.between(0.1, 0.3), PHOTOGRAPHS),
      'margin:2em 0',
    ),
  );
  const name = title(kit, undefined, `font-size:${dice.between(1.6, 3.4)}em`);
  const body = box(
    (dice.chance(0.5) ? picture + name : name + picture) + rest.join(''),
    `padding-top:${height * dice.between(0, 0.25)}px;text-align:${oneOf(dice, 'center|center|left|right')}`,
  );
  return page(kit, index, flow(body), {
    head: '',
    foot: dice.chance(0.7) ? '' : undefined,
    style: maybe(dice, 0.2, `background:${design.tint}`),
  });
};

export const letter: Opening = (kit, { mix }, index) => {
  const { dice, writer, design, width, height } = kit;
  const block = (lines: string[], style = ''): string =>
    region('text', lines.map(escape).join('<br>'), `margin-bottom:${dice.between(0.9, 2)}em;${style}`);
  const sender = [...addressLines(dice, writer), telephone(dice), email(writer)].slice(0, dice.whole(2, 5));
  const name = box(
    escape(organisation(dice, writer)),
    `font:700 ${dice.between(1.2, 2)}em/1.2 ${design.headFont};color:${design.accent}`,
  );
  const small = (joint: string): string => box(sender.join(joint), 'font-size:.8em;line-height:1.3');
  const letterhead = box(
    slots(
      dice.pick([
        [name, '', small('<br>')],
        ['', name + small(' · '), ''],
        [name + small('<br>'), '', ''],
      ]),
    ),
    `margin-bottom:1em;${maybe(dice, 0.4, `border-bottom:2px solid ${design.accent};padding-bottom:.5em`)}`,
  );
  const [head, side] = [maybe(dice, 0.65, letterhead), dice.pick(['', '', 'margin-left:60%', 'text-align:right'])];
  const recipient = block([person(dice, writer), organisation(dice, writer), ...addressLines(dice, writer)]);
  const date = block([writer.date()], side);
  const parts = [
    head ? '' : block(sender, side),
    dice.chance(0.3)
      ? box(
          recipient + fields(kit, 'Our ref|Date|Your ref|Contact'),
          'display:flex;justify-content:space-between;gap:4em',
        )
      : dice.pick([date + recipient, recipient + date]),
    maybe(dice, 0.5, block([`${oneOf(dice, 'Re: |Subject: |')}${writer.phrase(3, 12)}`], 'font-weight:700')),
    block([`Dear ${person(dice, writer)}${oneOf(dice, ',|:|')}`]),
    fill(kit, mix, width, height * dice.between(0.1, 0.33)),
    block([oneOf(dice, 'Sincerely,|Yours faithfully|Kind regards,|Very truly yours,')], 'margin-block:1em 2.8em'),
    block([person(dice, writer), writer.title(1, 4)]),
    maybe(dice, 0.3, block([`${oneOf(dice, 'cc:|Enclosure:')} ${writer.title(2, 4)}`])),
  ];
  const column = (): string =>
    dice
      .several(2, 3, () =>
        escape(furnitureLine(dice, writer, dice.pick(['registration', 'site', 'organisation', 'code']))),
      )
      .join('<br>');
  const foot = box(
    slots([column(), column(), column()]),
    `font-size:${dice.between(8, 11)}px;line-height:1.25;${maybe(dice, 0.5, 'border-top:1px solid #888;padding-top:.5em')}`,
  );
  return page(kit, index, flow(parts.join('')), { head, foot: dice.chance(0.25) ? foot : undefined });
};
