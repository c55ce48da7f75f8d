// First pages on which a masthead or a letterhead, which is furniture, stands over a title, which is not.
import { houseLine } from '../../content/houseLines';
import { email, oneOf, organisation, person } from '../../content/wording';
import { imprintBlock, journalMasthead, letterhead, logo } from '../houseStyle';
import type { Kit } from '../kit';
import { box, escape, maybe, region } from '../markup';
import { flow, page } from '../page';
import { footnotes, heading, paragraph, sentences, title } from '../text';
import { fields } from './entries';
import { abstract, authorNotes, journalBody, titleBlock } from './journal';
import { textFlow } from './layouts';
import type { Opening } from './openings';

const firstPage = (kit: Kit, index: number, body: string): string =>
  page(kit, index, body, {
    head: kit.dice.chance(0.8) ? journalMasthead(kit) : undefined,
    foot: kit.dice.chance(0.5) ? imprintBlock(kit, 'smallPrint', 'smallPrint', 'citeAs') : undefined,
  });

export const publishedArticle: Opening = (kit, matter, index) => firstPage(kit, index, journalBody(kit, matter));

/** Its title is hardly larger than the text, and it may have an abstract in each of two languages. */
export const typedArticle: Opening = (kit, matter, index) => {
  const { dice, width, height } = kit;
  const size = `font-size:${dice.between(1, 1.45)}em;font-weight:700;${maybe(dice, 0.5, 'text-transform:uppercase')}`;
  const abstracts = dice.several(1, 2, () => abstract(kit)).join('');
  const start =
    box(titleBlock(kit, size), maybe(dice, 0.75, 'text-align:center')) + abstracts + heading(kit) + paragraph(kit);
  const notes = maybe(dice, 0.4, dice.chance(0.5) ? footnotes(kit, 1, 2) : authorNotes(kit));
  return firstPage(kit, index, textFlow(kit, { ...matter, columns: 1, start }, width, height * 0.4) + notes);
};

/** What a repository or a database puts before an article. */
export const coverSheet: Opening = (kit, _, index) => {
  const { dice, writer } = kit;
  const text = (html: string, style = ''): string =>
    region('text', html, `margin-bottom:${dice.between(0.5, 2.5)}em;${style}`);
  const citation = escape(`${writer.reference(dice.chance(0.5))} ${writer.link()}`);
  const parts = [
    title(kit, writer.title(5, 16), `margin-top:${dice.between(0.3, 3)}em`),
    ...dice.several(1, 3, () =>
      text(
        `${person(dice, writer)}${maybe(dice, 0.6, `<br><i>${escape(organisation(dice, writer))}</i>, ${email(writer)}`)}`,
      ),
    ),
    maybe(dice, 0.5, fields(kit, 'Published in|Year|Version|Publisher|Stable URL|Licence|Deposited')),
    maybe(
      dice,
      0.5,
      text(`${oneOf(dice, 'More works are at|Link to this record:|Permanent address:')} ${escape(writer.link())}`),
    ),
    dice.chance(0.6)
      ? heading(kit, 1, oneOf(dice, 'Recommended Citation|Citation|How to cite')) + text(citation)
      : text(`<b>To cite this article:</b> ${citation}`),
    maybe(dice, 0.3, heading(kit, 1, oneOf(dice, 'Abstract|Reuse|General rights')) + text(sentences(kit, 2, 4))),
  ];
  const head = dice.chance(0.7) ? letterhead(kit) : journalMasthead(kit);
  return page(kit, index, flow(box(parts.join(''), maybe(dice, 0.2, 'text-align:center'))), {
    head,
    foot: imprintBlock(kit, 'deposit'),
  });
};

function officeTitle(kit: Kit): string {
  const { dice, writer, design } = kit;
  const stock = oneOf(
    dice,
    'Agenda|Minutes of the Regular Meeting|Safety Data Sheet|Job Description|Course Syllabus|Press Release|Call for Papers|Fact Sheet|Public Notice',
  );
  const words = dice.pick([stock, `${writer.title(1, 4)} ${stock}`, writer.title(2, 9), writer.phrase(3, 12)]);
  const name = (style = ''): string =>
    title(
      kit,
      words,
      `font-size:${dice.pick([dice.between(1.1, 1.4), dice.between(1.3, 2.6)])}em;font-weight:700;margin:0 0 .3em;${style}`,
    );
  const under = dice.several(0, 3, () =>
    escape(dice.pick([writer.date(), organisation(dice, writer), writer.title(2, 6)])),
  );
  const subtitle = under.length > 0 ? region('text', under.join('<br>'), maybe(dice, 0.5, 'font-weight:700')) : '';
  const forms = {
    centred: () => box(name(maybe(dice, 0.2, 'text-decoration:underline')) + subtitle, 'text-align:center'),
    left: () => name() + subtitle,
    banner: () =>
      name(`background:${design.accent};color:#fff;padding:.5em;text-align:${oneOf(dice, 'left|center')}`) + subtitle,
    boxed: () => box(name() + subtitle, 'text-align:center;border:1px solid #000;padding:.6em'),
    withLogo: () =>
      box(
        box(name() + subtitle, 'flex:1') + region('furniture', logo(kit)),
        `display:flex;gap:1.5em;${maybe(dice, 0.5, 'flex-direction:row-reverse')}`,
      ),
  };
  const form = forms[dice.weighted({ centred: 5, left: 4, banner: 1, boxed: 0.7, withLogo: 1 })]();
  return (
    box(form, `margin-bottom:${dice.between(0.6, 2)}em`) +
    maybe(dice, 0.25, fields(kit, 'Date|Time|Place|Present|Instructor|Office hours|Reports to'))
  );
}

/** A third of these have nothing over the title, so that the first line of a page is not always furniture. */
export const officeDocument: Opening = (kit, matter, index, layout) => {
  const { dice, writer } = kit;
  const head = { letterhead: letterhead(kit), running: undefined, none: '' }[
    dice.weighted({ letterhead: 5, running: 1.5, none: 3.2 })
  ];
  const contacts = dice.several(1, 3, () => escape(houseLine(dice, writer, 'contact'))).join('<br>');
  const feet = {
    contacts: box(contacts, `text-align:center;line-height:1.25;font-size:${dice.between(0.7, 1)}em`),
    print: imprintBlock(kit, 'smallPrint'),
    running: undefined,
  };
  const foot = feet[dice.weighted({ contacts: 2, print: 1, running: 5 })];
  return page(kit, index, officeTitle(kit) + layout(kit, { ...matter, start: '' }), { head, foot });
};
