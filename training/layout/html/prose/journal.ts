// The first page of a publisher's article.
import { furnitureLine, type FurnitureSort } from '../../content/furniture';
import { addressLines, email, oneOf, organisation, person } from '../../content/wording';
import { slots } from '../furniture';
import type { Kit } from '../kit';
import { box, escape, maybe, region, span } from '../markup';
import { flow, page, row, stack } from '../page';
import { footnotes, heading, paragraph, sentences, title } from '../text';
import { dropCapped } from './fill';
import { gutterOf, notedColumns, textFlow, type Matter } from './layouts';

const line = ({ dice, writer }: Kit, ...sorts: FurnitureSort[]): string =>
  escape(furnitureLine(dice, writer, dice.pick(sorts)));

function masthead(kit: Kit): string {
  const { dice, design } = kit;
  const details = (): string =>
    dice
      .several(1, 3, () => line(kit, 'citation', 'citation', 'doi', 'issn', 'volume', 'site', 'copyright'))
      .join('<br>');
  const name = box(
    line(kit, 'journal'),
    `font:${oneOf(dice, '700|400|italic 700')} ${dice.between(1.2, 2.6)}em/1.1 ${design.headFont};color:${design.accent}`,
  );
  const logo = (): string =>
    box(
      '',
      `display:inline-block;width:${dice.whole(35, 70)}px;height:${dice.whole(30, 65)}px;border-radius:${dice.pick([0, 30])}px;background:${design.accent}`,
    );
  const banner = box(
    `${line(kit, 'download')}${name}${line(kit, 'site')}`,
    `flex:1;text-align:center;line-height:2;padding:.4em;${maybe(dice, 0.7, `background:${design.tint}`)}`,
  );
  const form = dice.pick([
    slots([details(), '', name]),
    slots([name, '', dice.pick([details(), logo()])]),
    slots([details(), '', dice.pick(['', logo(), details()])]),
    slots(['', maybe(dice, 0.6, name) + details(), '']),
    box(line(kit, 'citation'), 'text-align:center;margin-bottom:1em') +
      box(logo() + banner + logo(), 'display:flex;gap:14px;align-items:center'),
  ]);
  const rule = maybe(dice, 0.55, `border-bottom:${dice.whole(1, 4)}px solid ${design.accent};padding-bottom:.5em`);
  return box(form, `font:${dice.between(9, 12.5)}px/1.25 ${dice.pick([design.bodyFont, design.fonts.sans])};${rule}`);
}

function imprint(kit: Kit): string {
  const { dice } = kit;
  const lines = dice.several(1, 3, () => line(kit, 'doi', 'licence', 'copyright', 'citation')).join('<br>');
  const form = slots(
    dice.pick([
      [lines, '', ''],
      [lines, '', String(dice.whole(1, 900))],
      ['', lines, ''],
      [line(kit, 'citation'), '', line(kit, 'site', 'doi')],
    ]),
  );
  return box(
    form,
    `font-size:${dice.between(8.5, 11.5)}px;line-height:1.25;${maybe(dice, 0.35, 'border-top:1px solid #444;padding-top:.4em')}`,
  );
}

export function titleBlock(kit: Kit, titleStyle = ''): string {
  const { dice, writer } = kit;
  const isMarked = dice.chance(0.7);
  const mark = (at: number): string => (isMarked ? `<sup>${at + 1}</sup>` : '');
  const names = dice
    .several(1, dice.pick([3, 9]), () => person(dice, writer) + mark(dice.whole(0, 2)))
    .join(dice.pick([', ', ', ', ' · ', ', MD; ']));
  const place = (): string => escape([organisation(dice, writer), ...addressLines(dice, writer)].join(', '));
  const placeStyle = `font-size:${dice.between(0.72, 1)}em;${maybe(dice, 0.5, 'font-style:italic')}`;
  const author = (): string =>
    region(
      'text',
      [span(person(dice, writer), 'font-size:1.15em'), escape(organisation(dice, writer)), email(writer)].join('<br>'),
      'font-size:.92em',
    );
  const authors = dice.chance(0.15)
    ? box(dice.several(2, 3, author).join(''), 'display:flex;justify-content:space-around;gap:2em;text-align:center')
    : region(
        'text',
        names,
        `font-size:${dice.between(1, 1.3)}em;margin-bottom:.6em;${oneOf(dice, '||font-weight:700|text-transform:uppercase')}`,
      ) + maybe(dice, 0.75, region('text', dice.several(1, 3, (at) => mark(at) + place()).join('<br>'), placeStyle));
  const sort = maybe(
    dice,
    0.4,
    region(
      'text',
      oneOf(dice, 'Article|Research paper|Review|CASE REPORT|ORIGINAL RESEARCH|Short communication'),
      `margin-top:.6em;${oneOf(dice, '|font-style:italic|font-weight:700')}`,
    ),
  );
  return box(
    sort + title(kit, dice.chance(0.5) ? writer.title(6, 18) : writer.phrase(7, 20), titleStyle) + authors,
    `line-height:1.25;margin-bottom:${dice.between(0.8, 2.2)}em;${maybe(dice, 0.4, 'text-align:center')}`,
  );
}

const keywords = ({ dice, writer }: Kit, joint: string): string =>
  dice.several(3, 6, () => escape(writer.phrase(1, 3))).join(joint);
const history = ({ writer }: Kit, joint: string): string =>
  ['Received', 'Accepted', 'Published online'].map((step) => `${step} ${writer.date()}`).join(joint);

export function abstract(kit: Kit, isHeaded = kit.dice.chance(0.65)): string {
  const { dice } = kit;
  const label = isHeaded ? heading(kit, 1, oneOf(dice, 'Abstract|Abstract|ABSTRACT|Summary'), 'margin-top:0') : '';
  const text = dice.chance(0.35)
    ? ['Background', 'Methods', 'Results', 'Conclusions']
        .map((part) => paragraph(kit, `<b>${part}:</b> ${sentences(kit, 1, 2)}`))
        .join('')
    : paragraph(
        kit,
        (isHeaded ? '' : oneOf(dice, '<b>Abstract:</b> |<b>Abstract</b>&emsp;|<i>Abstract</i>—|')) +
          sentences(kit, 3, 7),
        maybe(dice, 0.12, 'font-weight:700'),
      );
  const terms = maybe(
    dice,
    0.65,
    paragraph(
      kit,
      `<b>${oneOf(dice, 'Keywords:|Key words:|Index Terms—|KEYWORDS')}</b> ${keywords(kit, dice.pick([', ', '; ', ' · ']))}`,
      'margin-top:.6em',
    ),
  );
  return box(
    label + text + terms,
    `--indent:0;--first-indent:0;--gap:${dice.pick([0, 0.4])}em;font-size:${dice.between(0.88, 1.04)}em;line-height:1.28;margin-bottom:1em`,
  );
}

function abstractAcross(kit: Kit): string {
  const { dice, design } = kit;
  const rules = 'border-block:1px solid #333;padding-top:.8em;';
  if (dice.chance(0.65))
    return box(
      abstract(kit),
      `margin-bottom:1em;${dice.pick(['', rules, `padding-inline:${dice.between(2, 5)}em`, `background:${design.tint};padding:1em 1em .1em`, 'padding-left:22%', 'border:1px solid #555;padding:.8em .8em 0'])}`,
    );
  const note = (html: string): string => region('text', html, 'font-size:.82em;line-height:1.25;margin:.3em 0 .9em');
  const facts =
    heading(kit, 1, 'Article info', 'margin-top:0') +
    note(`<i>Article history:</i><br>${history(kit, '<br>')}`) +
    note(`<i>Keywords:</i><br>${keywords(kit, '<br>')}`);
  return box(
    box(facts, 'flex:0 0 27%') + box(abstract(kit, true), 'flex:1'),
    `display:flex;gap:2em;margin-bottom:1.5em;${rules}`,
  );
}

function factsColumn(kit: Kit): string {
  const { dice, writer } = kit;
  const facts = [
    `<b>Citation:</b> ${escape(writer.reference(true))}`,
    `<b>Editor:</b> ${person(dice, writer)}, ${escape(organisation(dice, writer))}`,
    history(kit, '<br>'),
    `<b>*Correspondence:</b><br>${person(dice, writer)}<br>${email(writer)}`,
    `<b>Funding:</b> ${sentences(kit, 1, 2)}`,
    `<b>Competing interests:</b> ${sentences(kit, 1, 1)}`,
  ].filter(() => dice.chance(0.8));
  return flow(
    facts.map((html) => region('text', html, 'margin-bottom:.9em')).join(''),
    1,
    20,
    `font-size:${dice.between(0.7, 0.85)}em;line-height:1.3;overflow-wrap:anywhere`,
  );
}

export function authorNotes(kit: Kit): string {
  const { dice, writer } = kit;
  const notes = [
    `* Corresponding author. ${escape(addressLines(dice, writer).join(', '))}.`,
    `<i>E-mail address:</i> ${email(writer)} (${person(dice, writer)}).`,
    history(kit, '; '),
  ];
  const style = `font-size:.8em;line-height:1.2;margin-top:1em;padding-top:.4em;${maybe(dice, 0.7, 'border-top:1px solid #333')}`;
  return box(
    notes
      .slice(0, dice.whole(1, 3))
      .map((html) => region('footnote', html))
      .join(''),
    style,
  );
}

export function journalBody(kit: Kit, matter: Matter): string {
  const { dice, width, height } = kit;
  const opening =
    maybe(
      dice,
      0.8,
      heading(kit, 0, oneOf(dice, 'Introduction|1. Introduction|1 Introduction|Background|I. INTRODUCTION')),
    ) + (dice.chance(0.12) ? dropCapped(kit) : paragraph(kit));
  const text = { ...matter, mix: { paragraph: 8, heading: 0.8 }, start: opening };
  const notes = maybe(dice, 0.65, dice.chance(matter.notes) ? footnotes(kit) : authorNotes(kit));
  const bodies = {
    across: () =>
      titleBlock(kit) +
      abstractAcross(kit) +
      (text.columns === 2
        ? notedColumns(kit, text, notes, 0, height * 0.5)
        : textFlow(kit, text, width, height * 0.5) + notes),
    inColumn: () =>
      titleBlock(kit) + textFlow(kit, { ...text, start: abstract(kit) + opening }, width, height * 0.7) + notes,
    beside: () => {
      const main = stack(
        textFlow(
          kit,
          { ...text, columns: 1, start: titleBlock(kit) + abstract(kit) + opening },
          width * 0.7,
          height * 0.5,
        ),
      );
      const facts = stack(
        factsColumn(kit),
        width * dice.between(0.2, 0.28),
        `padding-top:${dice.between(20, height * 0.45)}px`,
      );
      return row(main + facts, gutterOf(kit), maybe(dice, 0.8, 'flex-direction:row-reverse'));
    },
  };
  return bodies[dice.weighted({ across: 6, inColumn: 2, beside: 2 })]();
}

export function journalOpening(kit: Kit, matter: Matter, index: number): string {
  const { dice } = kit;
  return page(kit, index, journalBody(kit, matter), {
    head: maybe(dice, 0.85, masthead(kit)),
    foot: dice.chance(0.6) ? imprint(kit) : undefined,
  });
}
