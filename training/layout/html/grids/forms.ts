// Forms and CVs.
import { boxTable, field, fieldTable, questionTable } from '../../content/tablesBusiness';
import { addressLines, email, oneOf, organisation, person, telephone } from '../../content/wording';
import type { HtmlTemplate } from '../../typeset/chromium';
import { perKit, type Kit } from '../kit';
import { box, escape, maybe, region, span } from '../markup';
import { htmlTable } from '../objects';
import { page, row, stack } from '../page';
import { heading, listItem, title } from '../text';
import {
  abreast,
  column,
  callout,
  fill,
  headed,
  headedTable,
  linesIn,
  photo,
  prose,
  repeat,
  spaced,
  text,
  type Block,
  type Choice,
} from './blocks';
import { fieldLines, logo, wideLook } from './business';
import { sized, template, type PageMaker } from './recipe';

const rowsIn = (kit: Kit, height: number, linesEach: number): number =>
  Math.max(2, Math.round(linesIn(kit, height) / linesEach));
const DRAWN_BOX = span('', 'display:inline-block;width:.8em;height:.8em;border:1px solid #000');

const blanks: Block = (kit, width, height) => {
  const { dice, writer, design } = kit;
  const [isTyped, isFilled, gap] = [dice.chance(0.4), dice.chance(0.4), dice.between(0.3, 1.2)];
  const skin = dice.pick([
    'border-bottom:1px solid #000',
    'border-bottom:1px dotted #000',
    'border:1px solid #666',
    `background:${design.tint}`,
  ]);
  const blank = (room: number): string => {
    const [label, value] = field(dice, writer).map(escape);
    if (isTyped)
      return region('text', `${label}: ${'_'.repeat(Math.max(4, room / design.size / 0.6 - label.length - 3))}`);
    return region(
      'text',
      span(`${label}:`, '') + span(isFilled ? value : '', `flex:1;padding-left:.3em;${skin}`),
      'display:flex;gap:.5em',
    );
  };
  return repeat(kit, 2, rowsIn(kit, height, 1.5), () => {
    const count = dice.pick([1, 1, 2, 2, 3]);
    return abreast(
      dice.several(count, count, () => blank(width / count - 16)),
      16,
      [],
      `margin:${gap}em 0`,
    );
  });
};

const ticks: Block = (kit, _width, height) => {
  const { dice, writer } = kit;
  const [mark, first, across] = [
    dice.pick(['☐', '☐', '○', '[ ]', DRAWN_BOX]),
    dice.whole(1, 20),
    dice.pick([0, 1, 1, 2, 3]),
  ];
  return repeat(kit, 1, Math.max(1, height / 70), (at) => {
    const words = `${escape(writer.phrase(4, 18))}?`;
    if (!across)
      return listItem(`${first + at}.`, `${words} &emsp;${mark}&nbsp;Yes &emsp;${mark}&nbsp;No`, 2, 'margin:.6em 0');
    const answers = repeat(kit, 2 * across, 2 * across + 2, () =>
      listItem(mark, escape(writer.phrase(1, 5)), 1.6, 'break-inside:avoid'),
    );
    return (
      listItem(`${first + at}.`, words, 2, 'margin:.7em 0 .3em') +
      box(answers, `margin-left:2em;columns:${across};break-inside:avoid`)
    );
  });
};

const signatures: Block = (kit) =>
  abreast(
    kit.dice.several(2, 3, () =>
      text(
        oneOf(kit.dice, 'Signature|Date|Print name|Signature of applicant|Title|Witness'),
        'border-top:1px solid #000;font-size:.9em',
      ),
    ),
    36,
    [],
    'margin:3em 0 1em',
  );

const grid: Block = (kit, _width, height) =>
  spaced(
    kit,
    htmlTable(
      kit.dice,
      fieldTable(kit.dice, kit.writer, rowsIn(kit, height, 1.6), kit.dice.whole(1, 2), kit.dice.pick([1, 1, 0.7, 0])),
      wideLook(kit, 'grid', 'grid', 'grid', 'across', 'tiles'),
    ),
  );
const boxes: Block = (kit, _width, height) =>
  spaced(kit, htmlTable(kit.dice, boxTable(kit.dice, kit.writer, rowsIn(kit, height, 2.6)), wideLook(kit, 'grid')));
const questions: Block = (kit, _width, height) =>
  spaced(
    kit,
    htmlTable(
      kit.dice,
      questionTable(kit.dice, kit.writer, rowsIn(kit, height, 2)),
      wideLook(kit, 'grid', 'grid', 'across', 'zebra', 'none'),
    ),
  );

const FORM_PARTS: Choice[] = [
  [prose, 1.2, 20, 70],
  [signatures, 0.6, 70, 70],
  [callout, 0.3, 80, 120],
  [headed(blanks), 0.7, 100, 200],
  [ticks, 0.7, 70, 150],
];

const form =
  (...choices: Choice[]): PageMaker =>
  (kit, index) => {
    const { dice, writer } = kit;
    const name = `${writer.title(1, 4)} ${oneOf(dice, 'Form|Application|Questionnaire|Checklist|Request|Record')}`;
    const opening = maybe(
      dice,
      0.65,
      maybe(dice, 0.4, logo(kit)) + title(kit, name, maybe(dice, 0.5, 'text-align:center')),
    );
    return page(kit, index, column(opening + fill(kit, kit.width, kit.height, [...FORM_PARTS, ...choices])));
  };

const cvHabits = perKit(({ dice }) => ({
  dates: dice.weighted({ right: 4, side: 3, below: 2 }),
  hasBullets: dice.chance(0.7),
  bullet: oneOf(dice, '•|•|–|▪'),
}));

function position(kit: Kit): string {
  const { dice, writer } = kit;
  const { dates, hasBullets, bullet } = cvHabits(kit);
  const year = writer.year();
  const period = `${oneOf(dice, '||Jan |06/')}${year} – ${oneOf(dice, `${year + 2}|${year + 4}|Present`)}`;
  const [role, employer] = [escape(writer.title(2, 4)), organisation(dice, writer)];
  const duties = hasBullets
    ? repeat(kit, 0, 4, () => listItem(bullet, escape(writer.phrase(5, 24)), 1.2))
    : maybe(dice, 0.7, text(writer.sentence()));
  const name = region(
    'text',
    `<b>${role}</b>${dates === 'right' ? span(period, '') : ''}`,
    'display:flex;justify-content:space-between;gap:1em',
  );
  const body = name + text(dates === 'below' ? `${employer} | ${period}` : employer, 'font-style:italic') + duties;
  return box(dates === 'side' ? abreast([text(period), body], 14, [1, 3.4]) : body, 'margin:.3em 0 .8em');
}

const CV_SECTIONS = 'Experience|Work Experience|Education|Projects|Employment history|Volunteering|Awards|Teaching';
const CV_EXTRAS = 'Skills|Languages|Interests|Certifications|Contact|References|Personal details';

function cvSection(kit: Kit, isBrief: boolean): [heading: string, body: string] {
  const { dice, writer } = kit;
  if (!isBrief && dice.chance(0.7))
    return [heading(kit, 0, oneOf(dice, CV_SECTIONS)), repeat(kit, 1, 3, () => position(kit))];
  const body = dice.pick([
    () => fieldLines(kit, 2, 4),
    () => repeat(kit, 3, 6, () => listItem(cvHabits(kit).bullet, escape(writer.phrase(1, 4)), 1.2)),
    () => text(writer.paragraph(1, isBrief ? 1 : 3)),
    () =>
      isBrief
        ? text(addressLines(dice, writer))
        : htmlTable(dice, fieldTable(dice, writer, dice.whole(2, 5), 1), wideLook(kit, 'none')),
  ])();
  return [heading(kit, isBrief ? 1 : 0, oneOf(dice, CV_EXTRAS)), body];
}

const cv =
  (layout: 'plain' | 'sidebar' | 'sideHeadings'): PageMaker =>
  (kit, index) => {
    const { dice, writer, design, width } = kit;
    const align = maybe(dice, layout === 'plain' ? 0.5 : 0.1, 'text-align:center');
    const contact = [addressLines(dice, writer)[1], telephone(dice), email(writer)];
    const opening = maybe(
      dice,
      0.75,
      title(kit, person(dice, writer), align) +
        text(dice.chance(0.6) ? contact.join(oneOf(dice, ' • | · | – ')) : contact, `margin-bottom:1em;${align}`),
    );
    const main = repeat(kit, 4, 6, () => {
      const [name, body] = cvSection(kit, false);
      return layout === 'sideHeadings'
        ? abreast([name.replace('">', ';margin-top:0;font-size:1.05em">'), body], 18, [1, 3.2], 'margin-top:1em')
        : name + body;
    });
    const furniture = dice.chance(0.7) ? 'none' : undefined;
    if (layout !== 'sidebar') return page(kit, index, column(opening + main), { furniture });
    const side = width * dice.between(0.28, 0.36);
    const extras =
      maybe(dice, 0.5, photo(kit, 0.6 * side, 0.7 * side)) + repeat(kit, 3, 5, () => cvSection(kit, true).join(''));
    const isNameAbove = dice.chance(0.5);
    const parts = [
      stack(
        column(extras),
        side,
        `overflow-wrap:anywhere;${maybe(dice, 0.6, `background:${design.tint};padding:1em`)}`,
      ),
      stack(column((isNameAbove ? '' : opening) + main)),
    ];
    return page(
      kit,
      index,
      (isNameAbove ? opening : '') + row((dice.chance(0.7) ? parts : parts.reverse()).join(''), dice.between(18, 40)),
      { furniture },
    );
  };

const office = sized(11, 14.5, { pagesPerDesign: 1 });

export const FORMS: HtmlTemplate[] = [
  template('grid', 'form', form([headed(grid), 4, 110, 260], [headedTable('blank'), 1, 100, 200]), office),
  template('boxes', 'form', form([headed(boxes), 3, 130, 280], [boxes, 1, 130, 280]), office),
  template('blanks', 'form', form([headed(blanks), 4, 100, 240]), office),
  template('questionnaire', 'form', form([headed(questions), 3, 150, 340], [headed(ticks), 2, 120, 260]), office),
  template('plain', 'cv', cv('plain'), office),
  template('sidebar', 'cv', cv('sidebar'), office),
  template('side-headings', 'cv', cv('sideHeadings'), office),
];
