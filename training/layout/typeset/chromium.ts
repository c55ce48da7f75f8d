// Prints HTML with Chromium. An element with `data-kind` is a region, and the document's order is the reading order.
import type { Page } from 'playwright-core';
import { launchChromium } from '../../../scripts/chromium';
import type { Dice } from '../../generator/dice';
import type { Corpus } from '../../generator/writer';
import type { CellPlace, Genre, LabelKind } from '../labels';
import { FIGURE_LINK, FIXED_CODES, LabelBook, withCode } from './labelCodes';
import type { Rgb, TypesetDocument, Typesetter } from './labelCodes';

/**
 * `html` gives a whole document, with its `@page` size. Text belongs to the nearest element with `data-kind`, or to the
 * nearest cell of a `<table data-kind="table">`. A figure is an `<a data-kind="figure">` that is displayed as a block.
 */
export interface HtmlTemplate {
  name: string;
  genre: Genre;
  html(dice: Dice, corpus: Corpus, pages: number): string;
}

interface Survey {
  /** In the document's order. A cell's `table` is the index of its table. */
  owners: { kind: LabelKind; table?: number; cell?: CellPlace }[];
  elements: { owner: number; colour: Rgb }[];
}

// Runs in the page. What lies wholly in a flow's clipped columns is removed, so that it takes no codes and leaves no links.
const TRIM = `() => [...document.querySelectorAll('[data-flow]')].flatMap((flow) => {
  const { right } = flow.getBoundingClientRect();
  return [...flow.children, ...flow.querySelectorAll('a[data-kind]')].filter((child) => child.getClientRects()[0]?.left >= right);
}).forEach((child) => child.remove())`;

// Runs in the page. It numbers the regions and the cells, and reads the colour of every element.
const SURVEY = `() => {
  const owners = [], ownerOf = new Map(), places = new Map();
  const placeCells = (table) => {
    const taken = [];
    [...table.rows].forEach((tr, row) => {
      let column = 0;
      for (const td of tr.cells) {
        while (taken[column] > row) column++;
        const cell = { row, column, rowSpan: td.rowSpan, columnSpan: td.colSpan, header: td.tagName === 'TH' };
        places.set(td, { kind: 'table', table: owners.length - 1, cell });
        for (let left = td.colSpan; left > 0; left--) taken[column++] = row + td.rowSpan;
      }
    });
  };
  const elements = [...document.body.querySelectorAll('*')].map((element) => {
    const own = element.dataset?.kind ? { kind: element.dataset.kind } : places.get(element);
    const owner = own ? owners.push(own) - 1 : (ownerOf.get(element.parentElement) ?? -1);
    ownerOf.set(element, owner);
    if (element.dataset?.kind === 'table') placeCells(element);
    const { color, fill } = getComputedStyle(element);
    return { owner, colour: ((element instanceof SVGTextContentElement ? fill : color).match(/[\\d.]+/g) ?? [0, 0, 0]).slice(0, 3).map(Number) };
  });
  return JSON.stringify({ owners, elements });
}`;

const PAINT = `(paints) => [...document.body.querySelectorAll('*')].forEach((element, at) => {
  const [colour, link] = paints[at];
  element.style.setProperty(element instanceof SVGTextContentElement ? 'fill' : 'color', colour, 'important');
  if (link && element.dataset.kind) element.setAttribute('href', link);
})`;

export function chromiumTypesetter(templates: readonly HtmlTemplate[]): Typesetter {
  let opening: Promise<Page> | undefined;
  const open = (): Promise<Page> => (opening ??= launchChromium().then((browser) => browser.newPage()));
  return {
    templates: templates.map((template) => ({
      name: template.name,
      genre: template.genre,
      typeset: async (dice, corpus, pages) => print(await open(), template.html(dice, corpus, pages)),
    })),
    async close() {
      const page = await opening;
      // The next round opens another.
      opening = undefined;
      await page?.context().browser()?.close();
    },
  };
}

async function print(page: Page, html: string): Promise<TypesetDocument> {
  await page.setContent(html);
  const { owners, elements } = JSON.parse(await page.evaluate<string>(`(${TRIM})(), (${SURVEY})()`)) as Survey;
  const book = new LabelBook();
  const codes = owners.map(({ kind, table, cell }, at) =>
    kind === 'furniture' || kind === 'lineNumber' ? FIXED_CODES[kind] : book.add({ kind, region: table ?? at, cell }),
  );
  const paints = elements.map(({ owner, colour }) => [
    `rgb(${withCode(colour, codes[owner] ?? FIXED_CODES.unknown).join()})`,
    owners[owner]?.kind === 'figure' ? FIGURE_LINK + owner : '',
  ]);
  await page.evaluate(`(${PAINT})(${JSON.stringify(paints)})`);
  const pdf = await page.pdf({ preferCSSPageSize: true, printBackground: true });
  return { pdf, labels: book.labels, order: 'regions' };
}
