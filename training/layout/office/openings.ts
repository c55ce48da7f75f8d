// What comes before and after the sections of a text document.
import { addressLines, oneOf, organisation, person } from '../content/wording';
import type { Blocks } from './blocks';
import type { Look } from './odf';

function title({ odf, design }: Blocks, words?: string, before = 0): string {
  const { dice, writer } = odf;
  const [heading] = design.headings;
  const size = heading.size + dice.pick([0, 2, 4, 8, 12]);
  const look: Look = {
    ...heading,
    size,
    bold: size < 18 || dice.chance(0.5),
    align: dice.pick(['center', 'center', 'start']),
    before,
    after: dice.whole(6, 20),
  };
  const under: Look = { ...design.plain, align: look.align, after: dice.whole(4, 14) };
  const main = odf.region('title', look, words ?? writer.title(3, 13));
  return (
    main +
    dice
      .several(0, 2, (at) =>
        odf.region('text', under, at ? writer.date() : dice.pick([organisation, person])(dice, writer)),
      )
      .join('')
  );
}

function logo(blocks: Blocks): string {
  const { dice } = blocks.odf;
  const look: Look = { ...blocks.design.plain, align: dice.pick(['start', 'center', 'end']), after: 12 };
  return dice.chance(0.35) ? blocks.picture(dice.whole(60, 170), dice.whole(40, 70), look) : '';
}

function contents(blocks: Blocks): string {
  const { odf, design } = blocks;
  const { dice, writer } = odf;
  const [leader, after, numbered] = [dice.pick(['.', '.', '.', undefined]), dice.pick([0, 5, 8]), dice.chance(0.6)];
  const heading = blocks.heading(0, oneOf(dice, 'Contents|Table of Contents'));
  let page = 1;
  const entry = (number: string, left: number): string => {
    const look: Look = {
      ...design.plain,
      left,
      after,
      bold: !left && after > 5,
      tabs: [...(numbered ? [{ at: 30 }] : []), { at: design.width - left, type: 'right', leader }],
    };
    return odf.region(
      'text',
      look,
      `${numbered ? `${number}\t` : ''}${writer.title(1, 7)}\t${(page += dice.whole(0, 3))}`,
    );
  };
  const entries = dice.several(
    4,
    8,
    (part) => entry(`${part + 1}`, 0) + dice.several(0, 4, (at) => entry(`${part + 1}.${at + 1}`, 12)).join(''),
  );
  return heading + entries.join('');
}

function address({ odf, design }: Blocks, align: Look['align']): string {
  const { dice, writer } = odf;
  return odf.region(
    'text',
    { ...design.plain, align, after: dice.whole(10, 24) },
    [person(dice, writer), ...addressLines(dice, writer)].join('\n'),
  );
}

export const OPENINGS = {
  title: (blocks: Blocks) => logo(blocks) + title(blocks),
  cover: (blocks: Blocks) => {
    const newPage = (): string => blocks.gap(2, blocks.design.master);
    return (
      logo(blocks) +
      title(blocks, undefined, blocks.odf.dice.whole(60, 220)) +
      address(blocks, 'center') +
      newPage() +
      contents(blocks) +
      newPage()
    );
  },
  memo: (blocks: Blocks) =>
    logo(blocks) +
    title(blocks, oneOf(blocks.odf.dice, 'Memorandum|MEMO|Briefing Note')) +
    blocks.fields(['To', 'From', 'Date', 'Subject']),
  meeting: (blocks: Blocks) =>
    logo(blocks) +
    title(blocks, `Minutes of the ${blocks.odf.writer.title(1, 4)} Committee`) +
    blocks.fields(['Date', 'Present', 'Apologies']),
  letter: (blocks: Blocks) => {
    const { odf, design } = blocks;
    const line = (text: string, bold = false): string => odf.region('text', { ...design.plain, after: 12, bold }, text);
    const head =
      logo(blocks) +
      address(blocks, odf.dice.pick(['start', 'end'])) +
      line(odf.writer.date()) +
      address(blocks, 'start');
    return (
      head +
      line(`Dear ${odf.writer.name()},`) +
      (odf.dice.chance(0.5) ? line(`Re: ${odf.writer.phrase(3, 9)}`, true) : '')
    );
  },
  person: (blocks: Blocks) =>
    title(blocks, person(blocks.odf.dice, blocks.odf.writer)) + blocks.fields(['Address', 'Email']),
  none: () => '',
};

export const CLOSINGS = {
  signature: (blocks: Blocks) => {
    const { odf, design } = blocks;
    return (
      odf.region(
        'text',
        { ...design.plain, before: 10, after: 32 },
        oneOf(odf.dice, 'Yours sincerely,|Sincerely,|Signed:|Respectfully submitted,'),
      ) + address(blocks, 'start')
    );
  },
  references: (blocks: Blocks) => {
    const { odf, design } = blocks;
    const { dice } = odf;
    const [numbered, style] = [dice.chance(0.4), dice.chance(0.5)];
    const look = { ...design.body, left: 28, firstLine: -28 };
    const entry = (at: number): string =>
      odf.region(numbered ? 'list' : 'text', look, (numbered ? `${at + 1}.\t` : '') + odf.writer.reference(style));
    return blocks.heading(0, 'References') + dice.several(5, 16, entry).join('');
  },
  none: () => '',
};
