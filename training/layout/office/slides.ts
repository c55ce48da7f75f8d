// Slide decks. One file holds several, each in a design of its own.
import { runningLine } from '../content/furniture';
import { tableContent } from '../content/tables';
import { captionText, organisation, person } from '../content/wording';
import { FIGURE_LINK, FIXED_CODES } from '../typeset/labelCodes';
import { ACCENTS, element, FONTS, hex, inline, PICTURE, pt, WHITE } from './odf';
import type { Look, Odf } from './odf';
import { table } from './table';

type Place = [left: number, top: number, width: number, height: number];
type SlideLayout = 'bullets' | 'columns' | 'picture' | 'table' | 'cards';

export interface DeckSort {
  width: number;
  layouts: Record<SlideLayout, number>;
}

const HEIGHT = 540;
const DECKS_A_FILE = 4;

export const DECK_SORTS: Record<string, DeckSort> = {
  lecture: { width: 720, layouts: { bullets: 6, columns: 1, picture: 3, table: 1, cards: 0 } },
  review: { width: 960, layouts: { bullets: 2, columns: 2, picture: 2, table: 4, cards: 1 } },
  pitch: { width: 960, layouts: { bullets: 2, columns: 2, picture: 3, table: 1, cards: 3 } },
};

function frame(odf: Odf, [left, top, width, height]: Place, content: string, fill?: string): string {
  const style = odf.style(
    'graphic',
    element('style:graphic-properties', {
      'draw:stroke': 'none',
      'draw:fill': fill ? 'solid' : 'none',
      'draw:fill-color': fill,
      'draw:auto-grow-height': false,
      'fo:padding': '6pt',
    }),
  );
  return element(
    'draw:frame',
    { 'draw:style-name': style, 'svg:x': pt(left), 'svg:y': pt(top), 'svg:width': pt(width), 'svg:height': pt(height) },
    content,
  );
}

function picture(odf: Odf, place: Place): string {
  const link = element('presentation:event-listener', {
    'script:event-name': 'dom:click',
    'presentation:action': 'show',
    'xlink:href': FIGURE_LINK + odf.book.newRegion(),
  });
  return frame(odf, place, PICTURE + element('office:event-listeners', {}, link));
}

function deck(odf: Odf, { width, layouts }: DeckSort): string {
  const { dice, writer } = odf;
  const box = (place: Place, text: string, fill?: string): string =>
    frame(odf, place, element('draw:text-box', {}, text), fill);
  const [accent, banded, margin, top] = [
    dice.pick(ACCENTS),
    dice.chance(0.3),
    dice.whole(24, 64),
    dice.whole(105, 135),
  ];
  const [inner, height] = [width - 2 * margin, HEIGHT - top - 45];
  const plain: Look = { font: dice.pick(FONTS), size: dice.whole(14, 21) };
  const heading: Look = {
    ...plain,
    size: dice.whole(23, 32),
    bold: dice.chance(0.5),
    colour: banded ? WHITE : accent,
    align: dice.pick(['start', 'start', 'center']),
  };
  const [bullet, after] = [dice.pick([...'•••▪–►']), dice.whole(3, 14)];
  const bullets = (most: number, words: number): string => {
    const item = (at: number): string => {
      const level = at && dice.chance(0.3) ? 1 : 0;
      const look = {
        ...plain,
        size: plain.size - 3 * level,
        left: 22 + 30 * level,
        firstLine: -22,
        after,
        tabs: [{ at: 0 }],
      };
      return odf.region('list', look, `${level ? '–' : bullet}\t${writer.phrase(2, words)}`);
    };
    return dice.several(2, most, item).join('');
  };
  const across = (count: number, make: (place: Place, at: number) => string): string =>
    dice
      .several(count, count, (at) =>
        make([margin + (at * (inner + 20)) / count, top, (inner + 20) / count - 20, height], at),
      )
      .join('');
  const subheading = (): string =>
    odf.region('heading', { ...plain, bold: true, colour: accent, after: 8 }, writer.title(1, 3));
  const bodies: Record<SlideLayout, () => string> = {
    bullets: () =>
      box(
        [margin, top, inner, height],
        (dice.chance(0.3) ? odf.region('text', { ...plain, after }, writer.phrase(6, 18)) : '') + bullets(6, 16),
      ),
    columns: () => across(2, (place) => box(place, subheading() + bullets(4, 9))),
    cards: () =>
      across(dice.whole(3, 4), ([x, y, w, h]) =>
        box(
          [x, y, w, h * 0.8],
          subheading() + odf.region('text', { ...plain, size: 14 }, writer.phrase(8, 22)),
          '#eeeeee',
        ),
      ),
    table: () =>
      frame(
        odf,
        [margin, top, inner, dice.whole(100, 300)],
        table(
          odf,
          tableContent(dice, writer, 6, 7, dice.pick(['counts', 'results', 'records', 'ticks'])),
          { ...plain, size: 15 },
          accent,
          inner,
          true,
        ),
      ),
    picture: () => {
      const side = dice.whole(0, 1);
      return across(2, (place, at) => {
        if (at !== side) return box(place, bullets(4, 10));
        const [x, y, w, h] = [place[0], place[1], place[2], place[3] * dice.between(0.55, 0.8)];
        const figure = picture(odf, [x, y, w, h]);
        return (
          figure +
          (dice.chance(0.4)
            ? box(
                [x, y + h, w, 40],
                odf.region('caption', { ...plain, size: 12 }, captionText(dice, writer).slice(0, 90)),
              )
            : '')
        );
      });
    },
  };
  const [footer, numbered] = [dice.chance(0.5) ? runningLine(dice, writer, 'slides', 'foot') : '', dice.chance(0.7)];
  const small: Look = {
    ...plain,
    size: dice.whole(9, 12),
    colour: [128, 128, 128],
    align: dice.pick(['start', 'center']),
  };
  const slide = (...shapes: string[]): string => element('draw:page', { 'draw:master-page-name': 'Slide' }, ...shapes);
  const cover = slide(
    box(
      [margin, dice.whole(90, 170), inner, 150],
      odf.region('title', { ...heading, size: heading.size + 8, colour: accent }, writer.title(2, 8)),
    ),
    box(
      [margin, 330, inner, 120],
      odf.region('text', { ...plain, align: heading.align }, `${person(dice, writer)}\n${organisation(dice, writer)}`),
    ),
  );
  const slides = dice.several(5, 8, (at) =>
    slide(
      banded ? box([0, 0, width, top - 12], '', hex(accent)) : '',
      box([margin, top - 95, inner, 80], odf.region('heading', heading, writer.phrase(2, 8))),
      bodies[dice.weighted(layouts)](),
      box([margin, HEIGHT - 36, inner - 60, 28], odf.paragraph(FIXED_CODES.furniture, small, inline(footer))),
      numbered
        ? box(
            [width - margin - 50, HEIGHT - 36, 50, 28],
            odf.paragraph(FIXED_CODES.furniture, { ...small, align: 'end' }, String(at + 2)),
          )
        : '',
    ),
  );
  return cover + slides.join('');
}

export function deckFile(odf: Odf, sort: DeckSort): string {
  const layout = odf.pageLayout({ 'fo:page-width': pt(sort.width), 'fo:page-height': pt(HEIGHT), 'fo:margin': '0pt' });
  odf.masters.push(element('style:master-page', { 'style:name': 'Slide', 'style:page-layout-name': layout }));
  return odf.file('presentation', odf.dice.several(DECKS_A_FILE, DECKS_A_FILE, () => deck(odf, sort)).join(''));
}
