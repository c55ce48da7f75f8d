// The wordier furniture of small publishers and offices, in several languages.
import type { Dice } from '../../generator/dice';
import type { Writer } from '../../generator/writer';
import type { Genre } from '../labels';
import { furnitureLine, pageNumbers, runningLine, type FurnitureSort } from './furniture';
import { email, journal, oneOf, organisation, person, roman, telephone } from './wording';

// In a form, `#` stands for a small number and `{sort}` for a field or a line of that sort.
const FORMS = {
  issue:
    '{periodical}, {year}, v. #, n. #, p. {pages}|{periodical} Vol. # No. #, {date}: {pages}|{periodical} #(#), {pages} ({year})|{periodical} {year}; #: {pages}|{periodical} • {volume} • {date}|{periodical}, {volume}, {issn}|Volume # Nomor #, Juni {year}|Año #, núm. #, enero-junio {year}, pp. {pages}|Band #, Heft # ({year})|Tome #, n° # – {year}|Том #, № #, {year}|第#卷 第#期 {year}年#月|{name} et al. / {periodical} # ({year}) {pages}|{periodical}, Vol. # [{year}], Iss. #, Art. #|{periodical} {year}, #:# {doi}',
  serial:
    'p-ISSN: {serial}, e-ISSN: {serial}|ISSN {serial} (print); ISSN {serial} (online)|{issn}|{issn} {site}|Impact Factor: #.#|{doi}|{doi}|Available online: {url}|Journal homepage: {site}|{volume}|Article ID {folio}, # pages|Printed in {name}|{serial}/#/$#.00',
  article:
    '{long}|{long}|{phrase}…|{person}, {person}, {person}|{person} & {person}: {title}|{name} and {name}|{name} et al.: {phrase}|{name} y cols.|{title} ({person})|{name}, {year}',
  meeting:
    'Proceedings of the #th International Conference on {title}, {date}, {name}|#th Annual Meeting of the {organisation}|{title} Symposium {year}|{name} {year}, {date}, {name}, {name}',
  office:
    '{organisation}|{organisation} – {title}|{organisation} / {title} / {title}|{title} Policy|Minutes, {date}|{title} Committee – {date}|Agenda item #|{name} {folio}: {title}, Fall {year}|{year}-# {title} Catalog|{title} Handbook {year}|Annex #|{code}|{code} {revision}|{title}|{phrase}|{long}|Request for Proposals No. {year}-#|{person}, {date}|Universidad de {name}|Universität {name} – {title}|Rapport annuel {year}',
  control:
    'Revised {date}|Last updated: {date}|Approved by: {person}|Prepared by {person}, {date}|Effective date: {date}|Document no.: {code}|Printed on {timestamp}|Version: #.#|Supersedes: {date}|Owner: {title}|Stand: {date}|Mise à jour : {date}|Fecha: {date}|Código: {code}|Product: {name} {folio}|{revision}|{code}',
  filing:
    'Case #:#-cv-{folio} Document # Filed {date} Page # of #|Official Journal of the {organisation}|{name} Register / Vol. #, No. # / {date} / Notices|No. {folio} {name} Gazette, {date}|{name} v. {name}, No. #-{folio}|Diario Oficial Núm. # {date}|H.B. No. {folio}|{code}|{date}',
  contact:
    '{address}|{contact}|{site}|{url}|{email}|Questions? Call {telephone} or write to {email}|For more information, visit {site}|{organisation} · {site}|{copyright}|Published by {organisation}, {year}',
  stamp:
    '{download}|{download}|Downloaded from {url} by {organisation} user on {date}|Downloaded by [{organisation}] at {timestamp}|Brought to you by {organisation}, {timestamp}|Author manuscript; available in {name} {date}.|{copyright} Copying is not allowed.|Use is subject to the terms at {url}|Digitized by {organisation}|{periodical}: first published as {doi} on {date}.|Licensed to {person}. For personal use only.|{citation}',
  smallPrint:
    '{licence}|{licence} {licence}|{copyright} {sentence}|{copyright} Published by {organisation}. {licence}|This document is for information only and is not advice. {sentence}|{organisation} is an equal opportunity employer. For this document in another format, call {telephone}.|Printed copies are not controlled. Check {site} for the current version before use.|{address}. {registration}. {contact}|Este artículo se distribuye bajo una licencia Creative Commons. {url}',
  citeAs:
    'Please cite this article as: {person} et al., {long}, {periodical} ({year}), {doi}|How to cite: {person}, {person} ({year}). {long}. {periodical}, #(#), {pages}.|{person}. {long}. {citation}. {doi}',
  deposit:
    'This paper is made available free of charge by {organisation}. It was accepted for {periodical} by an editor of the repository. Write to {email} with any question.|{organisation} keeps and gives access to this work with {organisation}. Your use of it is subject to the terms at {url}|{licence} {download}',
  periodical:
    '{journal}|{journal}|{journal} and {title}|Revista de {title}|Jurnal {title}|Revue {title}|Zeitschrift für {title}|Вестник {name}|{name} J {name} Sci',
};
export type HouseSort = keyof typeof FORMS;

const FIELDS: Record<string, (dice: Dice, writer: Writer) => string | number> = {
  name: (_, writer) => writer.name(),
  year: (_, writer) => writer.year(),
  phrase: (_, writer) => writer.phrase(3, 9),
  long: (dice, writer) => (dice.chance(0.5) ? writer.title(7, 18) : writer.phrase(7, 18)),
  sentence: (_, writer) => writer.sentence().slice(0, 180),
  email: (_, writer) => email(writer),
  folio: (dice) => dice.whole(100, 9999),
  pages: (dice) => `${dice.whole(1, 400)}${oneOf(dice, '-|–')}${dice.whole(401, 500)}`,
  serial: (dice) => `${dice.whole(1000, 2999)}-${dice.whole(1000, 9999)}`,
  periodical: (dice, writer) => houseLine(dice, writer, 'periodical'),
  journal,
  organisation,
  person,
  telephone,
};

export const houseLine = (dice: Dice, writer: Writer, sort: HouseSort): string =>
  oneOf(dice, FORMS[sort]).replace(/#|\{(\w+)\}/g, (_, field?: string) =>
    String(
      field
        ? (FIELDS[field]?.(dice, writer) ?? furnitureLine(dice, writer, field as FurnitureSort))
        : dice.whole(1, 24),
    ),
  );

type Weights = Partial<Record<HouseSort, number>>;
const OFFICE: Weights[] = [
  { office: 7, control: 2, filing: 0.7 },
  { office: 4, control: 3, contact: 4 },
];
const USUAL: Partial<Record<Genre, Weights[]>> = {
  paper: [
    { issue: 5, article: 4, serial: 2, periodical: 2, meeting: 0.7 },
    { issue: 4, serial: 2, contact: 2, article: 1.5, periodical: 1.5, meeting: 0.5 },
  ],
  book: [
    { article: 3, office: 2 },
    { article: 1, office: 3, contact: 1 },
  ],
  transcript: [{ filing: 1 }, { filing: 1, article: 1, control: 1 }],
};

/** A line of a running head or foot in a house style. */
export function houseRunningLine(dice: Dice, writer: Writer, genre: Genre, place: 'head' | 'foot'): string {
  if (dice.chance(0.3)) return runningLine(dice, writer, genre, place);
  return houseLine(dice, writer, dice.weighted((USUAL[genre] ?? OFFICE)[place === 'head' ? 0 : 1]));
}

export function housePageNumber(dice: Dice): string {
  if (dice.chance(0.75)) return pageNumbers(dice)(dice.whole(0, 9));
  const forms = `# | P a g e;Página # de 24;Page # sur 18;Pag. #;Strona # z 20;стр. #;Halaman #;第 # 页;S#;e10#;~ # ~;(#);· # ·;0#;04120${dice.whole(1, 9)}-#;Page | #;Page: #/22;${roman(dice.whole(1, 9))}-#;${roman(dice.whole(2, 30)).toLowerCase()}`;
  return dice.pick(forms.split(';')).replace('#', String(dice.whole(1, 18)));
}
