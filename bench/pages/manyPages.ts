import type { Browser } from 'playwright-core';
import { PASSAGES } from './prose';
import { seeded, shuffled } from './random';
import { damage, renderSheet } from './render';

const SENTENCES = PASSAGES.flatMap((passage) => passage.split(/(?<=\.)\s+/));
// The size is in CSS pixels.
const SLIP = { width: 720, height: 170 };

const prose = (sentences: number, random: () => number): string =>
  shuffled(SENTENCES, random).slice(0, sentences).join(' ');

/** Full pages of text under a running header. Every fifth has a table, and every tenth a figure. */
export function writeReport(browser: Browser, path: string, count: number): Promise<void> {
  const random = seeded(1);
  const upTo = (most: number): number => Math.ceil(most * random());
  const repeat = (times: number, make: (at: number) => string): string =>
    Array.from({ length: times }, (_, at) => make(at + 1)).join('');
  const table = (): string =>
    `<table><tr><th>Site<th>Spring<th>Summer<th>Autumn${repeat(5, (row) => `<tr><td>Gauge ${row}${repeat(3, () => `<td>${upTo(900)}`)}`)}</table>`;
  const figure = (): string =>
    `<svg width="400" height="130">${repeat(12, (bar) => `<rect x="${30 * bar}" width="24" height="${10 + upTo(120)}" fill="teal"/>`)}</svg>`;
  const page = (number: number): string =>
    `<section><header>Notes from the valley</header><h2>${number} The readings of week ${number}</h2>
    ${repeat(4, () => `<p>${prose(5, random)}</p>`)}${number % 5 === 0 ? table() : ''}${number % 10 === 3 ? figure() : ''}
    <footer>${number}</footer></section>`;
  const style = `@page { size: 794px 1123px } section { height: 1122px; padding: 90px 80px; box-sizing: border-box; position: relative;
    font: 15px/1.4 serif } header, footer { position: absolute; font-size: 11px } header { top: 36px } footer { bottom: 36px }
    table { border-collapse: collapse; width: 70% } td, th { border: 1px solid; padding: 2px 8px }`;
  return print(browser, path, style, repeat(count, page));
}

/** Small, damaged scans of a few lines, each with other words. */
export async function writeScans(browser: Browser, path: string, count: number): Promise<void> {
  const random = seeded(1);
  let pages = '';
  for (let number = 1; number <= count; number++) {
    const png = await renderSheet(browser, { ...SLIP, html: `Slip ${number}. ${prose(2, random)}` }, 'png');
    pages += `<section><img src="data:image/jpeg;base64,${(await damage(png, random)).toString('base64')}"></section>`;
  }
  const style = `@page { size: ${SLIP.width}px ${SLIP.height}px } img { display: block; width: 100%; height: ${SLIP.height - 1}px }`;
  await print(browser, path, style, pages);
}

async function print(browser: Browser, path: string, style: string, sections: string): Promise<void> {
  const tab = await browser.newPage();
  const sheets = '@page { margin: 0 } body { margin: 0 } section { break-after: page; overflow: hidden }';
  await tab.setContent(`<!doctype html><style>${sheets} ${style}</style>${sections}`, { timeout: 0 });
  await tab.pdf({ path, preferCSSPageSize: true });
}
