// The ICDAR 2013 Table Competition's measure: the F1 of the relations between neighbouring cells.
import MarkdownIt from 'markdown-it';
import type { DefaultTreeAdapterTypes as Html } from 'parse5';
import { groupBy, shareOf } from '../../server/util/collections';
import { f1 } from './overlap';
import { elementsNamed, rendered, textContent } from './rendered';

interface Cell {
  rows: number[];
  columns: number[];
  text: string;
}

const { unescapeAll } = new MarkdownIt().utils;

const range = (start: number, count: number): number[] => Array.from({ length: count }, (_, at) => start + at);

export function scoreTables(labelXml: string, markdown: string): { cells: number } {
  const predicted = elementsNamed(rendered(markdown), /^table$/).map(predictedCells);
  return { cells: f1(labelledTables(labelXml).flatMap(relations), predicted.flatMap(relations)) };
}

/** For each labelled table, its pages, and the share of its relations that some table of the Markdown has. */
export function recallByTable(labelXml: string, markdown: string): { pages: number[]; recall: number }[] {
  const predicted = new Set(
    elementsNamed(rendered(markdown), /^table$/)
      .map(predictedCells)
      .flatMap(relations),
  );
  return (labelXml.match(/<table\b.*?<\/table>/gs) ?? []).map((xml) => ({
    pages: Array.from(xml.matchAll(/ page=["'](\d+)/g), ([, page]) => Number(page)),
    recall: shareOf(labelledTables(xml).flatMap(relations), (relation) => predicted.has(relation)),
  }));
}

/** Each filled cell with the nearest filled cell to its right, and with the nearest below it. */
function relations(cells: readonly Cell[]): string[] {
  const keys = cells.map(({ text }) =>
    text
      .normalize('NFKC')
      .replace(/[^\p{L}\p{N}]/gu, '')
      .toLowerCase(),
  );
  const places = new Map<string, { at: [row: number, column: number]; cell: number }>();
  for (const [cell, { rows, columns }] of cells.entries())
    for (const row of keys[cell] ? rows : [])
      for (const column of columns) places.set(`${row} ${column}`, { at: [row, column], cell });
  // Two cells that span side by side are related once.
  const pairs = new Map<string, string>();
  for (const axis of [0, 1]) {
    for (const line of groupBy(places.values(), ({ at }) => at[axis]).values()) {
      const order = line.toSorted((a, b) => a.at[1 - axis] - b.at[1 - axis]).map(({ cell }) => cell);
      for (const [at, next] of order.slice(1).entries())
        if (order[at] !== next) pairs.set(`${order[at]} ${next} ${axis}`, `${keys[order[at]]} ${keys[next]} ${axis}`);
    }
  }
  return [...pairs.values()];
}

function predictedCells(table: Html.Element): Cell[] {
  const taken = new Set<string>();
  return elementsNamed(table, /^tr$/).flatMap((element, row) => {
    let column = 0;
    return elementsNamed(element, /^t[dh]$/).map((cell) => {
      const span = (name: string): number =>
        Number(cell.attrs.find((attribute) => attribute.name === name)?.value ?? 1);
      while (taken.has(`${row} ${column}`)) column++;
      const rows = range(row, span('rowspan'));
      const columns = range(column, span('colspan'));
      for (const spannedRow of rows) for (const spannedColumn of columns) taken.add(`${spannedRow} ${spannedColumn}`);
      return { rows, columns, text: textContent(cell) };
    });
  });
}

/** Some of the label files are not well-formed, so an XML parser would refuse them. */
function labelledTables(xml: string): Cell[][] {
  const elements = (text: string, name: string): { attributes: string; inner: string }[] =>
    [...text.matchAll(new RegExp(`<${name}\\b([^>]*)(?<!/)>(.*?)</${name}>`, 'gs'))].map(([, attributes, inner]) => ({
      attributes,
      inner,
    }));
  const numberIn = (attributes: string, name: string, usual = 0): number =>
    Number(new RegExp(`${name}=["'](-?\\d+)`).exec(attributes)?.[1] ?? usual);
  return elements(xml, 'table').map((table) =>
    elements(table.inner, 'region').flatMap((region) =>
      elements(region.inner, 'cell').map(({ attributes, inner }) => {
        const [rows, columns] = ['row', 'col'].map((axis) => {
          const start = numberIn(attributes, `start-${axis}`);
          const count = numberIn(attributes, `end-${axis}`, start) - start + 1;
          return range(start + numberIn(region.attributes, `${axis}-increment`), count);
        });
        return { rows, columns, text: unescapeAll(elements(inner, 'content').at(0)?.inner ?? '') };
      }),
    ),
  );
}
