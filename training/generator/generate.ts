import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Browser } from 'playwright-core';
import type { Content } from '../../server/core/block';
import type { Box, Boxed } from '../../server/core/geometry';
import { damaged } from './damage';
import { Dice } from './dice';
import type { Font } from './fonts';
import { KINDS, type Kind, type Recipe } from './kinds';
import type { Part } from './part';
import { planPage, type Plan } from './plan';
import type { Corpus } from './writer';

export interface GeneratedPage {
  /** A PNG, or a JPEG if it is damaged. */
  image: Buffer;
  /** The labels are in reading order. Boxes are on 0..1 of the page before any damage. */
  labels: (Content & Boxed)[];
}

export interface Materials {
  browser: Browser;
  corpus: Corpus;
  fonts: readonly Font[];
}

// Runs in the page. It fills the columns, and returns the indexes of the parts that fit and the boxes of all labels.
const POUR = `async ({ flow, fill }) => {
  const columns = [...document.querySelectorAll('.column')];
  const kept = [];
  let misses = 0;
  for (const [index, html] of flow.entries()) {
    const [column] = columns;
    if (!column) break;
    const part = column.appendChild(document.createElement('div'));
    part.innerHTML = html;
    part.getBoundingClientRect();
    await document.fonts.ready;
    const room = column.getBoundingClientRect();
    const bottom = room.top + room.height * (columns.length === 1 ? fill : 1);
    if (part.getBoundingClientRect().bottom <= bottom && part.scrollWidth <= room.width + 1) {
      kept.push(index);
      continue;
    }
    part.remove();
    if (++misses % 3 === 0) columns.shift();
  }
  const boxes = [...document.querySelectorAll('[data-label]')].map((element) => {
    const range = document.createRange();
    range.selectNodeContents(element);
    const { left, top, right, bottom } = (element.matches('div') ? range : element).getBoundingClientRect();
    return [left / innerWidth, top / innerHeight, right / innerWidth, bottom / innerHeight];
  });
  return { kept, boxes };
}`;

/** The same kind, seed, corpus and fonts give the same page. */
export async function generatePage(
  kind: Kind,
  seed: number,
  { browser, corpus, fonts }: Materials,
): Promise<GeneratedPage> {
  const plan = planPage(kind, seed, corpus, fonts);
  const page = await browser.newPage({ deviceScaleFactor: 2, viewport: { width: plan.width, height: plan.height } });
  try {
    await page.setContent(documentOf(plan));
    const request = JSON.stringify({ flow: plan.flow.map(({ html }) => html), fill: plan.fill });
    const { kept, boxes } = await page.evaluate<{ kept: number[]; boxes: Box[] }>(`(${POUR})(${request})`);
    const parts = [
      ...plan.header,
      ...plan.top,
      ...kept.map((index) => plan.flow[index]),
      ...plan.notes,
      ...plan.footer,
    ];
    const recipe: Recipe = KINDS[kind];
    return {
      image: await damaged(await page.screenshot(), recipe.damage, new Dice(seed)),
      labels: parts.flatMap(({ labels }) => labels).map((label, index) => ({ ...label, box: boxes[index] })),
    };
  } finally {
    await page.close();
  }
}

function documentOf({ css, columns, header, top, flow, notes, footer }: Plan): string {
  const htmlOf = (parts: readonly Part[]): string => `<div>${parts.map(({ html }) => html).join('')}</div>`;
  const hasFormula = flow.some(({ labels }) => labels[0].kind === 'formula');
  return `<!doctype html><meta charset="utf-8"><style>${hasFormula ? katexStyle() : ''}${css}</style>${htmlOf(header)}${htmlOf(top)}
    <div id="columns">${'<div class="column"></div>'.repeat(columns)}</div>${htmlOf(notes)}${htmlOf(footer)}`;
}

/** Gives KaTeX's style sheet with its fonts inside, since a page that is set from a string can't load files. */
function katexStyle(): string {
  const path = require.resolve('katex/dist/katex.min.css');
  return readFileSync(path, 'utf8').replace(
    /url\((fonts\/[^)]+\.woff2)\)/g,
    (_, file: string) => `url(data:font/woff2;base64,${readFileSync(join(dirname(path), file), 'base64')})`,
  );
}
