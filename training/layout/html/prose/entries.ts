// Runs of short entries: references, contents, indexes, glossaries, questions and clauses.
import { identifier } from '../../content/listings';
import { headingText, oneOf, organisation, person } from '../../content/wording';
import { perKit, type Kit } from '../kit';
import { box, escape, maybe, region, span } from '../markup';
import { heading, listItem, paragraph, sentences } from '../text';

const hanging = (ems: number): string => `padding-left:${ems}em;text-indent:${-ems}em;`;

/** Gives a maker of entries that keeps one style, and its count, for each design. */
function styled(choose: (kit: Kit) => () => string): (kit: Kit) => string {
  const makerOf = perKit(choose);
  return (kit) => makerOf(kit)();
}

export const reference = styled(({ dice, writer }) => {
  const form = oneOf(dice, '[#]|[#]|#.|#.|#.|#|(#)|||||');
  const [manner, hang] = [dice.whole(0, 2), dice.between(form ? 2 : 0.9, 3)];
  const gap = dice.pick([0, 0, dice.between(0.15, 0.8)]);
  const style = `font-size:${dice.between(0.8, 1)}em;line-height:${dice.between(1.12, 1.4)};margin-bottom:${gap}em;text-align:var(--align);overflow-wrap:anywhere;`;
  const shape = gap > 0.3 && dice.chance(0.4) ? 'padding:0;text-indent:0' : '';
  const medical = (): string =>
    `${dice.several(1, 6, () => `${writer.name()} ${writer.name()[0]}${writer.name()[0]}`).join(', ')}. ${escape(writer.phrase(5, 16))}. <i>${escape(writer.title(1, 3))}</i>. ${writer.year()};<b>${dice.whole(1, 300)}</b>:${dice.whole(100, 990)}–${dice.whole(10, 99)}.${oneOf(dice, '||| [CrossRef]| PMID: 2481355')}`;
  let count = dice.pick([0, dice.whole(0, 70)]);
  return () => {
    const html = manner === 2 ? medical() : escape(writer.reference(manner === 0));
    return form
      ? listItem(form.replace('#', String(++count)), html, hang, style + shape)
      : region('text', html, hanging(hang) + style + shape);
  };
});

export const contentsEntry = styled(({ dice, writer, genre }) => {
  const leader = dice.pick(['.', '.', '. ', '. ', '', '']);
  const [isNumbered, step, gap, deepShare] = [
    dice.chance(0.6),
    dice.between(0, 2),
    dice.between(0, 0.6),
    dice.pick([0, 0.7, 0.8]),
  ];
  const topStyle = deepShare
    ? `${maybe(dice, 0.7, 'font-weight:700;')}${maybe(dice, 0.3, 'text-transform:uppercase;')}margin-top:${dice.between(0, 1)}em`
    : '';
  const align = oneOf(dice, 'start|end|end');
  let [chapter, section, folio] = [dice.whole(1, 5), 0, dice.whole(1, 90)];
  return () => {
    const isDeep = dice.chance(deepShare);
    [chapter, section] = isDeep ? [chapter, section + 1] : [chapter + 1, 0];
    const number = isNumbered
      ? span(isDeep ? `${chapter}.${section}` : String(chapter), 'flex:0 0 2.6em;align-self:start')
      : '';
    const leaders = span(
      leader.repeat(200 / (leader.length || 1)),
      'flex:1 1 0;min-width:1em;overflow:hidden;word-break:break-all;height:1lh;margin:0 .3em;text-align:right',
    );
    const parts = `${number}<span>${escape(headingText(dice, writer, genre))}</span>${leaders}<span>${(folio += dice.whole(0, 7))}</span>`;
    return region(
      'text',
      parts,
      `display:flex;align-items:${align};break-inside:avoid;margin-bottom:${gap}em;${isDeep ? `padding-left:${step}em` : topStyle}`,
    );
  };
});

export const indexEntry = styled((kit) => {
  const { dice, writer } = kit;
  const [joint, letterShare] = [dice.pick([', ', ', ', '&ensp;']), dice.pick([0, 0.04])];
  const entry = (depth: number): string =>
    region(
      'text',
      escape(writer.phrase(1, 3).toLowerCase()) +
        joint +
        dice.several(1, dice.pick([2, 2, 9]), () => dice.whole(1, 480)).join(', '),
      `${hanging(2)}margin-left:${depth}em`,
    );
  return () =>
    maybe(dice, letterShare, heading(kit, 1, writer.name()[0])) +
    entry(0) +
    maybe(dice, 0.2, dice.several(1, 4, () => entry(1)).join(''));
});

export const dictionaryEntry = styled((kit) => {
  const { dice, writer, design } = kit;
  const style = dice.pick([hanging(1), hanging(1), 'text-indent:1em;', 'text-indent:0;margin-bottom:.5em;']);
  const [font, isGlossary] = [`font-weight:700;font-family:${design.headFont}`, dice.chance(0.4)];
  const grammar = (): string =>
    isGlossary ? '' : `/${writer.name().toLowerCase()}/ <i>${oneOf(dice, 'n.|v.|adj.')}</i> <b>1</b> `;
  return () =>
    paragraph(
      kit,
      `${span(escape(writer.phrase(1, 2)), font)} ${grammar()}${dice.chance(0.4) ? escape(writer.phrase(3, 12)) : sentences(kit, 1, 2)}`,
      style,
    );
});

/** A term over its indented description, as in a manual page. */
export const definition = styled((kit) => {
  const { dice, writer, design } = kit;
  const [style, indent] = [
    dice.pick(['font-weight:700', `font-family:${design.fonts.mono};font-size:.9em`]),
    dice.between(1.5, 4),
  ];
  const dashes = oneOf(dice, '--|');
  return () =>
    dice
      .several(
        1,
        3,
        () =>
          region('text', dashes + identifier(dice, writer), `${style};break-after:avoid`) +
          paragraph(kit, sentences(kit, 1, 2), `text-indent:0;margin:0 0 .6em ${indent}em`),
      )
      .join('');
});

export const speech = styled((kit) => {
  const { dice, writer } = kit;
  const isExamination = dice.chance(0.4);
  const speakers = isExamination
    ? ['Q.', 'A.']
    : dice.several(2, 4, () => `${oneOf(dice, 'Mr. |Ms. |THE ||')}${writer.name().toUpperCase()}:`);
  const label = `${maybe(dice, 0.5, 'font-weight:700;')}margin-right:${isExamination ? dice.between(0, 2) : 0}em`;
  const shape = dice.pick(['', '', `text-indent:${dice.between(2, 6)}em`, hanging(3)]);
  let turn = 0;
  return () =>
    paragraph(
      kit,
      `${span(speakers[turn++ % speakers.length], label)} ${dice.chance(0.5) ? escape(writer.phrase(1, 12)) + oneOf(dice, '.|?') : sentences(kit, 1, 3)}`,
      shape,
    );
});

export const clause = styled((kit) => {
  const { dice, design } = kit;
  const [chapter, hang] = [oneOf(dice, '|3.|12.'), dice.between(2.6, 4)];
  const style = `margin-bottom:${design.gap}em;text-align:var(--align);`;
  const shape = maybe(dice, 0.3, `padding:0;text-indent:${dice.pick([0, 2.5])}em`);
  let count = dice.whole(0, 20);
  const parts = (): string =>
    dice
      .several(2, 4, (at) => listItem(`(${'abcd'[at]})`, sentences(kit, 1, 1), 2.2, `${style}margin-left:${hang}em`))
      .join('');
  return () =>
    listItem(`${chapter}${++count}${chapter ? '' : '.'}`, sentences(kit, 1, 3), hang, style + shape) +
    (dice.chance(0.25) ? parts() : '');
});

/** A question, often bold, which is no heading, and its answer. */
export const interview = styled((kit) => {
  const { dice, writer } = kit;
  const [asked, answered] = dice.pick([
    ['Q: ', 'A: '],
    [`${writer.name()}: `, `<b>${writer.name()}:</b> `],
  ]);
  const style = `text-indent:0;margin-top:.8em;${oneOf(dice, 'font-weight:700|font-weight:700|font-style:italic')}`;
  return () =>
    paragraph(kit, `${asked}${escape(writer.phrase(8, 26))}?`, style) +
    paragraph(kit, answered + sentences(kit, 1, 4), 'text-indent:0');
});

export const exercise = styled((kit) => {
  const { dice, writer } = kit;
  const [form, letters, weight] = [oneOf(dice, '(#)|#.|#)'), oneOf(dice, 'abcd|ABCD'), dice.pick([400, 700])];
  const choice = (at: number): string =>
    listItem(form.replace('#', letters[at]), escape(writer.phrase(1, 6)), 2, 'margin-left:2.2em');
  let count = dice.whole(0, 30);
  return () =>
    listItem(span(`${++count}.`, `font-weight:${weight}`), `${escape(writer.phrase(5, 25))}?`, 2.2, 'margin-top:.6em') +
    maybe(dice, 0.5, dice.several(3, 4, choice).join(''));
});

/** One of the many abstracts on a page of a meeting's proceedings. Its authors may be bold, and are no heading. */
export const meetingAbstract = styled((kit) => {
  const { dice, writer } = kit;
  const [prefix, face, byline] = [
    oneOf(dice, 'P-|O|'),
    oneOf(dice, '|text-transform:uppercase'),
    oneOf(dice, '||font-style:italic|font-weight:700;font-size:.9em'),
  ];
  const parts = dice.pick([[''], ['Aim', 'Methods', 'Results', 'Conclusion'].map((part) => `<b>${part}:</b> `)]);
  let count = dice.whole(1, 400);
  return () =>
    region(
      'heading',
      `${prefix}${++count} ${escape(writer.phrase(7, 18))}`,
      `font-weight:700;font-size:1.08em;margin:1.4em 0 .4em;${face}`,
    ) +
    region('text', dice.several(2, 6, () => person(dice, writer)).join(', '), byline) +
    region(
      'text',
      dice.several(1, 3, () => escape(organisation(dice, writer))).join('; '),
      'font-style:italic;font-size:.9em;margin-bottom:.6em',
    ) +
    parts
      .map((label) => paragraph(kit, label + sentences(kit, label ? 1 : 4, label ? 2 : 7), 'text-indent:0'))
      .join('');
});

/** A name, often bold or in capitals, over an office. It is no heading. */
export function signOff({ dice, writer }: Kit): string {
  const name = span(person(dice, writer), oneOf(dice, '|font-weight:700|text-transform:uppercase'));
  return region(
    'text',
    `${name}<br>${escape(organisation(dice, writer))}`,
    `margin:2em 0 1.2em ${dice.pick([0, 0, 50])}%`,
  );
}

export function fields(
  { dice, writer }: Kit,
  names = 'Date|Status|Owner|Version|Location|Reference|Contact|Type|Default',
): string {
  const weight = dice.pick([400, 700, 700]);
  const labels = names.split('|').filter((_, at) => at < 2 || dice.chance(0.4));
  const lines = labels.map((name) =>
    region(
      'text',
      `${span(`${name}:`, `font-weight:${weight}`)} ${escape(dice.pick([writer.date(), person(dice, writer), writer.phrase(1, 7)]))}`,
    ),
  );
  return box(lines.join(''), 'margin:.6em 0');
}
