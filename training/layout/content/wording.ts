// The plain text of names, headings, captions and markers, for any typesetter.
import type { Dice } from '../../generator/dice';
import type { Writer } from '../../generator/writer';
import type { Genre } from '../labels';

/** Picks one of the choices that `list` separates with bars. */
export const oneOf = (dice: Dice, list: string): string => dice.pick(list.split('|'));

export function roman(value: number): string {
  const ones = ['', 'I', 'II', 'III', 'IV', 'V', 'VI', 'VII', 'VIII', 'IX'];
  return 'X'.repeat(Math.floor(value / 10) % 4) + ones[value % 10];
}

const letter = (value: number): string => String.fromCharCode(97 + ((value - 1) % 26));

export function person(dice: Dice, writer: Writer): string {
  const initial = `${writer.name()[0]}.`;
  return `${dice.pick([writer.name(), writer.name(), initial, `${writer.name()} ${initial}`])} ${writer.name()}`;
}

export function organisation(dice: Dice, writer: Writer): string {
  return dice.chance(0.6)
    ? `${writer.name()} ${oneOf(dice, 'Ltd|Inc.|Group|GmbH|University|Press|Society|Foundation|County Council|& Sons|LLP|Systems')}`
    : `${oneOf(dice, 'University|Department|Institute|Ministry|Office|Bank|School|Association')} of ${writer.title(1, 2)}`;
}

export function addressLines(dice: Dice, writer: Writer): string[] {
  return [
    `${dice.whole(1, 990)} ${writer.name()} ${oneOf(dice, 'Street|Road|Avenue|Lane|St.|Blvd, Suite 200')}`,
    `${writer.name()}${oneOf(dice, ', CA|, NY|,|, TX|')} ${dice.whole(10000, 99999)}`,
    ...dice.several(0, 1, () => oneOf(dice, 'USA|United Kingdom|Germany|China|India|Australia|Brazil')),
  ];
}

export const email = (writer: Writer): string => `${writer.name()}@${writer.name()}.example.org`.toLowerCase();

export const telephone = (dice: Dice): string =>
  `${oneOf(dice, '+1 |+44 |(0)|')}${dice.whole(200, 999)}${oneOf(dice, ' |-')}555 ${dice.whole(1000, 9999)}`;

export const journal = (dice: Dice, writer: Writer): string =>
  dice.chance(0.5)
    ? `${oneOf(dice, 'Journal of|International Journal of|Annals of|Frontiers in|Advances in|J.|Acta|Transactions on')} ${writer.title(1, 3)}`
    : `${writer.title(1, 2)} ${oneOf(dice, 'Review|Letters|Law Review|Quarterly|Reports|Research|Medicine|Studies')}`;

const GENERAL_HEADINGS =
  'Introduction|Background|Summary|Overview|Purpose|Scope|Recommendations|Conclusion|Next steps|Notes|Key findings|Definitions|Appendix A';
const TECHNICAL_HEADINGS =
  'Installation|Usage|Examples|Options|Configuration|Getting started|Parameters|Returns|See also|License|Troubleshooting|Description|Syntax|Requirements|FAQ';
const STOCK_HEADINGS: Partial<Record<Genre, string>> = {
  paper:
    'Introduction|Methods|Materials and methods|Results|Discussion|Conclusions|Related Work|Statistical analysis|Acknowledgements|Funding|Limitations|Data availability|Conflict of interest|Study design|Author contributions',
  book: 'Exercises|Summary|Further reading|Introduction|Example 3.2|Problems|Key terms|Review questions|Solution',
  manual: TECHNICAL_HEADINGS,
  readme: TECHNICAL_HEADINGS,
};

/** A heading's words, without its number. */
export function headingText(dice: Dice, writer: Writer, genre: Genre): string {
  if (dice.chance(0.25)) return oneOf(dice, STOCK_HEADINGS[genre] ?? GENERAL_HEADINGS);
  const [fewest, most] = dice.chance(0.2) ? [6, 14] : [1, 5];
  const words = dice.chance(0.5) ? writer.title(fewest, most) : writer.phrase(fewest, most);
  return words + (dice.chance(0.12) ? oneOf(dice, `?|?|:|:|.| (${writer.year()})|: ${writer.phrase(2, 5)}`) : '');
}

/** Numbers a document's headings in one scheme, which may leave them bare. Levels count from 0 to 2. */
export function headingNumbers(dice: Dice): (level: number) => string {
  const counts = [dice.whole(1, 11), dice.whole(1, 4), 0];
  const scheme = dice.weighted({ none: 10, decimal: 4, dotted: 3, outline: 1.5, named: 1 });
  const name = oneOf(dice, 'Section|Article|§|Part|Step|Item');
  return (level) => {
    counts[level]++;
    counts.fill(0, level + 1);
    const decimal = counts
      .slice(0, level + 1)
      .map((count) => count || 1)
      .join('.');
    const outline = [`${roman(counts[0]) || 'X'}.`, `${letter(counts[1] || 1).toUpperCase()}.`, `${counts[2]})`][level];
    return { none: '', decimal, dotted: `${decimal}.`, outline, named: level < 2 ? `${name} ${decimal}` : '' }[scheme];
  };
}

/** Labels a document's captions in one scheme, such as "Fig. 3." and "Table 2.". */
export function captionLabels(dice: Dice): (kind: 'figure' | 'table') => string {
  const names = {
    figure: oneOf(dice, 'Figure|Figure|Figure|Fig.|Fig.|FIGURE|FIG.|Chart|Exhibit|Abb.|Figura'),
    table: oneOf(dice, 'Table|Table|Table|Table|TABLE|Tab.|Exhibit|Tabla'),
  };
  const chapter = dice.chance(0.3) ? `${dice.whole(1, 14)}${oneOf(dice, '.|.|-')}` : '';
  const end = dice.pick(['.', '.', ':', ':', '', ' |', ' –']);
  const counts = { figure: dice.whole(0, 6), table: dice.whole(0, 4) };
  return (kind) => `${names[kind]} ${chapter}${++counts[kind]}${end}`;
}

/** A caption's words, without its label. */
export function captionText(dice: Dice, writer: Writer): string {
  const length = dice.weighted({ phrase: 5, sentence: 3, legend: 2 });
  if (length === 'phrase') return writer.phrase(3, 12) + oneOf(dice, '.|');
  return length === 'sentence'
    ? writer.sentence()
    : `${writer.phrase(3, 8)}. (A) ${writer.sentence()} (B) ${writer.phrase(4, 12)}.`;
}

/** Marks the items of one list, which count from 1. */
export function listMarkers(dice: Dice): (item: number) => string {
  if (dice.chance(0.5)) {
    const bullet = oneOf(dice, '•|•|•|•|•|–|-|▪|◦|*|■|►|✓|o|—|·|»');
    return () => bullet;
  }
  const count = dice.pick([String, String, String, letter, letter, (item: number) => roman(item).toLowerCase()]);
  const form = oneOf(dice, '#.|#.|#.|#)|(#)|(#)');
  return (item) => form.replace('#', count(item));
}

export function footnoteText(dice: Dice, writer: Writer): string {
  const sort = dice.weighted({ prose: 4, citation: 3, short: 2, link: 1 });
  if (sort === 'prose') return writer.paragraph(1, 2);
  if (sort === 'citation') return oneOf(dice, 'See |See also |Cf. ||') + writer.reference(dice.chance(0.5));
  return sort === 'link'
    ? writer.link()
    : `${oneOf(dice, `Ibid., p.|Id. at|${writer.name()}, supra note 4, at`)} ${dice.whole(2, 400)}.`;
}
