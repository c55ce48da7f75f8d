// The plain text of running heads and feet, page numbers and stamps, for any typesetter.
import type { Dice } from '../../generator/dice';
import type { Writer } from '../../generator/writer';
import type { Genre } from '../labels';
import { addressLines, email, journal, oneOf, organisation, person, roman, telephone } from './wording';

type Maker = (dice: Dice, writer: Writer) => string;

const shortDate: Maker = (dice, writer) =>
  [dice.whole(1, 12), dice.whole(1, 28), writer.year()].join(oneOf(dice, '/|/|.|-'));
const time: Maker = (dice) => `${dice.whole(1, 12)}:${dice.whole(10, 59)}${oneOf(dice, ' AM| PM|:07|')}`;
const doi: Maker = (dice, writer) =>
  `${oneOf(dice, 'https://doi.org/|doi:|DOI: |DOI |http://dx.doi.org/')}10.${dice.whole(1000, 9999)}/${writer.name().toLowerCase()}.${writer.year()}.${dice.whole(100, 99999)}`;
const site: Maker = (dice, writer) =>
  `${oneOf(dice, 'www.|www.||http://www.')}${writer.name().toLowerCase()}.${oneOf(dice, 'com|org|org|gov|co.uk|com/journal')}`;
const copyright: Maker = (dice, writer) =>
  `${oneOf(dice, '©|©|Copyright ©|Copyright|(c)')} ${writer.year()} ${dice.chance(0.2) ? 'The Author(s)' : organisation(dice, writer)}${oneOf(dice, '|.|. All rights reserved.')}`;
const volume: Maker = (dice, writer) =>
  `${oneOf(dice, 'Vol.|Volume|VOL.')} ${dice.whole(1, 120)}${dice.pick([', ', ' | ', ' · ', ' '])}${oneOf(dice, 'No.|Issue|Number|Article')} ${dice.whole(1, 12)}${oneOf(dice, `|, ${writer.year()}|, ${writer.date()}`)}`;

const LINES = {
  title: (dice, writer) => (dice.chance(0.6) ? writer.title(1, 7) : writer.phrase(2, 10)),
  chapter: (dice, writer) =>
    `${oneOf(dice, 'Chapter |CHAPTER |Part |Section |Unit |||3.')}${dice.whole(1, 18)}${dice.pick(['.', ':', '', ' |', ' •'])} ${writer.title(1, 5)}`,
  author: (dice, writer) =>
    person(dice, writer) + oneOf(dice, ` et al.| et al.|| and ${person(dice, writer)}|: ${writer.phrase(3, 6)}`),
  journal,
  citation: (dice, writer) => {
    const [name, year, number, page] = [journal(dice, writer), writer.year(), dice.whole(1, 200), dice.whole(1, 900)];
    return dice.pick([
      `${name} ${number} (${year}) ${page}–${page + 11}`,
      `${name} (${year}) ${number}:${page}`,
      `${name} ${year}, ${number}, ${page}`,
      `${writer.name()} et al. ${name} ${year};${number}(2):${page}-${page + 8}`,
      `${name}, ${volume(dice, writer)}`,
      `[Vol. ${number}:${page}`,
    ]);
  },
  volume,
  doi,
  issn: (dice) =>
    `${oneOf(dice, 'ISSN|ISSN:|e-ISSN:|ISSN (Print)|ISBN 978-1-')} ${dice.whole(1000, 9999)}-${dice.whole(1000, 9999)}`,
  copyright,
  licence: (dice, writer) =>
    dice.pick([
      `${copyright(dice, writer)} This is an open access article under the CC BY${oneOf(dice, '|-NC|-NC-ND')} license (${writer.link()}).`,
      `This work is licensed under a Creative Commons Attribution 4.0 International License, which lets anyone use and share it if the source is credited.`,
      `No part of this publication may be reproduced without the written permission of ${organisation(dice, writer)}.`,
      `The information here is subject to change without notice. ${writer.sentence().slice(0, 200)}`,
      `${dice.whole(1000, 9999)}-${dice.whole(1000, 9999)}/$ - see front matter ${copyright(dice, writer)}`,
    ]),
  download: (dice, writer) =>
    dice.pick([
      `Downloaded from ${site(dice, writer)} by ${oneOf(dice, `guest|${organisation(dice, writer)}`)} on ${writer.date()}`,
      `This content downloaded from 192.0.2.${dice.whole(1, 250)} on ${writer.date()} ${time(dice, writer)} UTC`,
      `arXiv:${dice.whole(1001, 2412)}.${dice.whole(10000, 19999)}v${dice.whole(1, 4)} [${oneOf(dice, 'cs.CL|math.AP|hep-th')}] ${writer.date()}`,
      `Authorized licensed use limited to: ${organisation(dice, writer)}. Restrictions apply.`,
      `Preprint ${doi(dice, writer)}; this version posted ${writer.date()}.`,
      `Electronic copy available at: ${writer.link()}`,
      `${oneOf(dice, 'Available online at|journal homepage:|Contents lists available at|Visit us at')} ${site(dice, writer)}`,
    ]),
  site,
  url: (_, writer) => writer.link(),
  date: (dice, writer) =>
    dice.pick([
      writer.date(),
      shortDate(dice, writer),
      `${oneOf(dice, 'March|Spring|October|June|Winter')} ${writer.year()}`,
    ]),
  timestamp: (dice, writer) => `${shortDate(dice, writer)}${oneOf(dice, ',|')} ${time(dice, writer)}`,
  organisation,
  publication: (dice, writer) =>
    `${writer.title(1, 3)} ${oneOf(dice, `Annual Report ${writer.year()}|User Guide|Manual|Magazine|Newsletter|Handbook|Final Report|Bulletin|Times|Documentation, Release 2.${dice.whole(0, 9)}`)}`,
  code: (dice, writer) =>
    `${oneOf(dice, '|||Doc. No. |Ref: |Form |Document ID: |Case 1:|P/N ')}${writer.name().slice(0, 3).toUpperCase()}${oneOf(dice, '-|/|')}${dice.whole(10, 99999)}${oneOf(dice, `|-EN|/${writer.year()}|-01`)}`,
  revision: (dice, writer) =>
    `${oneOf(dice, 'Rev.|Revision|Version|Issue|Edition')} ${dice.whole(1, 9)}${oneOf(dice, `|.0|.2, ${shortDate(dice, writer)}| – ${writer.date()}`)}`,
  notice: (dice) =>
    oneOf(
      dice,
      'Confidential|CONFIDENTIAL|DRAFT|For internal use only|Uncontrolled when printed|OFFICIAL|Accepted Manuscript|ARTICLE IN PRESS|For Peer Review|Open Access|RESEARCH ARTICLE|Original Article|Back to contents|Proprietary and Confidential|UNCLASSIFIED',
    ),
  path: (dice, writer) =>
    `${oneOf(dice, 'C:\\Users\\Documents\\|file:///home/docs/|S:\\Shared\\|')}${writer.name()}_${writer.year()}.${oneOf(dice, 'docx|html|md|doc')}`,
  slug: (dice, writer) =>
    `${writer.name()}_${dice.whole(100, 99999)}_ch0${dice.whole(1, 9)}.${oneOf(dice, 'indd|qxd|fm')} ${dice.whole(1, 300)}`,
  address: (dice, writer) =>
    [organisation(dice, writer), ...addressLines(dice, writer)].join(dice.pick([', ', ' • ', ' | '])),
  contact: (dice, writer) =>
    [`${oneOf(dice, 'Tel:|T|Phone')} ${telephone(dice)}`, `Fax ${telephone(dice)}`, email(writer), site(dice, writer)]
      .slice(dice.whole(0, 1), dice.whole(2, 4))
      .join(dice.pick([' · ', ' | ', ' '])),
  registration: (dice) =>
    `${oneOf(dice, 'Registered in England No.|VAT No.|Registered charity|Company number')} ${dice.whole(1e6, 1e8)}`,
} satisfies Record<string, Maker>;

export type FurnitureSort = keyof typeof LINES;
type Weights = Partial<Record<FurnitureSort, number>>;

const OFFICE_HEAD: Weights = {
  title: 5,
  publication: 4,
  organisation: 3,
  chapter: 2,
  date: 2,
  code: 2,
  revision: 1,
  notice: 1,
};
const OFFICE_FOOT: Weights = {
  ...OFFICE_HEAD,
  title: 2,
  copyright: 3,
  site: 2,
  revision: 2,
  path: 0.7,
  address: 0.7,
  timestamp: 0.5,
};
const PERIODICAL: Weights = { publication: 4, date: 4, title: 3, site: 2, volume: 1 };
const LETTERHEAD: Weights = { address: 4, contact: 4, registration: 2, site: 1, code: 1, organisation: 1 };
const USUAL: Partial<Record<Genre, [head: Weights, foot: Weights]>> = {
  paper: [
    { title: 4, author: 4, citation: 5, journal: 2, volume: 1, notice: 1, doi: 1, issn: 0.7, download: 0.5 },
    { citation: 4, journal: 2, volume: 2, doi: 2, copyright: 3, site: 2, download: 1, date: 1 },
  ],
  book: [
    { title: 5, chapter: 5, author: 1 },
    { title: 3, chapter: 3, copyright: 2, slug: 1, download: 0.5 },
  ],
  magazine: [PERIODICAL, PERIODICAL],
  newspaper: [PERIODICAL, PERIODICAL],
  letter: [{ date: 2, code: 2, organisation: 2, notice: 1, author: 1 }, LETTERHEAD],
  receipt: [OFFICE_HEAD, LETTERHEAD],
};

export const furnitureLine = (dice: Dice, writer: Writer, sort: FurnitureSort): string => LINES[sort](dice, writer);

/** A line that documents of this genre have in their running head or foot. */
export function runningLine(dice: Dice, writer: Writer, genre: Genre, place: 'head' | 'foot'): string {
  const [head, foot] = USUAL[genre] ?? [OFFICE_HEAD, OFFICE_FOOT];
  return furnitureLine(dice, writer, dice.weighted(place === 'head' ? head : foot));
}

/** A way to write page numbers, with `#` in the number's place. */
export function pageNumberForm(dice: Dice): string {
  if (dice.chance(0.6)) return '#';
  const total = dice.whole(9, 60);
  return dice.pick([
    'Page #',
    'Page #',
    `Page # of ${total}`,
    `# of ${total}`,
    `#/${total}`,
    '- # -',
    '– # –',
    '[#]',
    '# | Page',
    `${dice.whole(1, 12)}-#`,
    'A#',
    'p. #',
    `Seite # von ${total}`,
  ]);
}

export function pageNumbers(dice: Dice): (page: number) => string {
  const [form, first] = [pageNumberForm(dice), dice.whole(1, dice.pick([3, 30, 30, 400, 3000]))];
  if (dice.chance(0.05)) return (page) => roman(2 + page).toLowerCase();
  return (page) => form.replace('#', String((form === '#' ? first : first % 9) + page));
}

export const watermark = (dice: Dice): string =>
  oneOf(dice, 'DRAFT|CONFIDENTIAL|SAMPLE|COPY|For Peer Review|Journal Pre-proof|Accepted Manuscript|Do not distribute');
