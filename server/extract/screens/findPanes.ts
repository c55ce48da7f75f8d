// Finds the listings of a screenshot: the panes of monospaced text that are code or a terminal.
import { grow, holdsCentreOf, intersects, type Box } from '../../core/geometry';
import { CHANNELS, greyOf, WHITE, type Raster } from '../../image/raster';
import { commonest, shareOf } from '../../util/collections';
import type { CellNetwork } from './cells';
import { columnsOf } from './columns';
import { findRuns, greysOf, isFlat } from './glyphs';
import { growGrid, type Grid } from './grid';
import { readPane, type Pane } from './pane';
import { isInked, isKnown, isSure, textOfCells, tokensOf } from './readCells';
import { readStrips, type Screen } from './screen';
import { looksLikeCode } from './signs';

// Chinese text and columns of figures are evenly spaced too. After this many such runs, the search ends.
const MAX_FAILURES = 8;
// The share of its inked cells that must be read surely, for a run to be grown into a grid, and for that to be a listing.
const MIN_SURE = { seed: 0.6, pane: 0.7 };
// A listing has this many characters, or this many if it is one row. A few of them are narrow letters or signs, which
// a proportional font would not keep on a grid.
const MIN_CHARACTERS = { rows: 12, row: 14, narrow: 3 };
const NARROW = /[iljtfr.,:;()[\]'"/|!]/g;
// On 0..255: the spread of a coloured ink's channels. A hue counts if this share of the cells has it.
const COLOURED = { chroma: 120, share: 0.04 };
const MAX_BAND_ROWS = 2;
// A background is sampled at the square of this many points.
const SAMPLES = 20;
// In rises: how far a row reaches above and below its baseline.
const ROW = { above: 1.25, below: 0.42 };

export function findPanes(raster: Raster, network: CellNetwork): { screen: Screen; panes: Pane[] } | undefined {
  if (!isFlat(raster)) return undefined;
  const greys = greysOf(raster);
  const screen = { raster, greys, network, runs: findRuns(greys) };
  const panes: Pane[] = [];
  let [runs, failures] = [screen.runs.toSorted((a, b) => b.glyphs.length - a.glyphs.length), 0];
  for (const seed of [...runs]) {
    const columns = runs.includes(seed) && columnsOf(seed);
    if (!columns) continue;
    const isLegible = isLegibleRun(screen, growGrid(seed, columns, [seed], greys));
    const pane = isLegible && readPane(screen, growGrid(seed, columns, runs, greys));
    const box = pane ? boxOf(pane) : seed.box;
    const isApart = panes.every((other) => !holdsCentreOf(box, boxOf(other)) && !holdsCentreOf(boxOf(other), box));
    if (pane && isApart && isListing(pane, raster)) panes.push(pane);
    else if (++failures === MAX_FAILURES) break;
    runs = runs.filter((run) => !holdsCentreOf(box, run.box));
  }
  // Beside a listing, a lone row is a tab, a title or a name in a sentence.
  const tall = panes.filter(({ rows }) => rows.length > 1);
  const listings = tall.length > 0 ? tall : panes.filter((pane) => isAlone(pane, screen));
  return listings.length > 0 ? { screen, panes: listings } : undefined;
}

/** The box of a part of a row. */
export function rowBox({ grid: { rise } }: Pick<Pane, 'grid'>, baseline: number, left: number, right: number): Box {
  return [left, baseline - ROW.above * rise, right, baseline + ROW.below * rise];
}

/** The box around a pane's text and its gutter. */
export function boxOf(pane: Pane): Box {
  const { grid, rows, gutter } = pane;
  const edges = rows.flatMap(({ cells }) =>
    [cells.find(isInked)?.left ?? [], cells.findLast(isInked)?.left ?? []].flat(),
  );
  const [left, right] = [Math.min(gutter?.left ?? grid.box[0], ...edges), Math.max(grid.box[0], ...edges) + grid.pitch];
  const [top, bottom] = [rows[0], rows.at(-1)!].map(({ baseline }) => rowBox(pane, baseline, left, right));
  return [left, top[1], right, bottom[3]];
}

/** The commonest colour in a box. */
export function backgroundIn({ width, height, pixels }: Raster, box: Box): number[] {
  const colours = Array.from({ length: SAMPLES ** 2 }, (_, at) => {
    const x = box[0] + ((at % SAMPLES) / SAMPLES) * (box[2] - box[0]);
    const y = box[1] + (at / SAMPLES ** 2) * (box[3] - box[1]);
    const offset =
      CHANNELS * (Math.min(height - 1, Math.max(0, y | 0)) * width + Math.min(width - 1, Math.max(0, x | 0)));
    return pixels.subarray(offset, offset + CHANNELS).join();
  });
  return commonest(colours)!.split(',').map(Number);
}

function isLegibleRun(screen: Screen, grid: Grid): boolean {
  const { left, pitch, box, baselines } = grid;
  const first = Math.floor((box[0] + 1 - left) / pitch);
  const strip = {
    left: left + first * pitch,
    baseline: baselines[0],
    count: Math.ceil((box[2] - left) / pitch) - first,
  };
  return shareOf(readStrips(screen, grid, [strip])[0].filter(isInked), isSure) >= MIN_SURE.seed;
}

function isListing(pane: Pane, raster: Raster): boolean {
  const { rows, gutter } = pane;
  const all = rows.flatMap(({ cells }) => cells.filter(isInked));
  const inked = all.filter(isKnown);
  if (inked.length < all.length / 2) return false;
  // Proportional type that strays onto a grid has a few legible letters in most words, and no word that is legible whole.
  const inWholeTokens = rows.flatMap(({ cells }) => tokensOf(cells).filter((token) => token.every(isKnown))).flat();
  if (inWholeTokens.length < MIN_CHARACTERS[rows.length > 1 ? 'rows' : 'row']) return false;
  if (shareOf(inked, isSure) < MIN_SURE.pane) return false;
  const text = rows.map(({ cells }) => textOfCells(cells).trimEnd()).join('\n');
  if (!/[a-z]{2}/i.test(text) || (text.match(NARROW)?.length ?? 0) < MIN_CHARACTERS.narrow) return false;
  const indent = Math.min(...text.split('\n').flatMap((line) => (line === '' ? [] : line.search(/\S/))));
  const isDark = (box: Box): boolean => {
    const [red, green, blue] = backgroundIn(raster, box);
    return greyOf(red, green, blue) < WHITE / 2;
  };
  // A dark band on a light page is a table's header or a title.
  const isBand = rows.length <= MAX_BAND_ROWS && !isDark([0, 0, raster.width, raster.height]);
  if (gutter || (isDark(boxOf(pane)) && !isBand)) return true;
  return (
    looksLikeCode(text.replace(new RegExp(`^ {${indent}}`, 'gm'), '')) ||
    (!isDark(boxOf(pane)) && isColoured(pane, raster))
  );
}

/** Whether text on a light background has several hues. A stamp or a heading has one. */
function isColoured({ rows, grid }: Pane, { width, height, pixels }: Raster): boolean {
  const hues = rows.flatMap(({ cells, baseline }) =>
    cells.filter(isInked).map(({ left }) => {
      const inks = [0, 0, 0];
      for (let y = Math.max(0, Math.round(baseline - grid.rise)); y < Math.min(height, baseline); y++)
        for (let x = Math.max(0, Math.round(left)); x < Math.min(width, left + grid.pitch); x++)
          inks.forEach((_, channel) => (inks[channel] += WHITE - pixels[(y * width + x) * CHANNELS + channel]));
      const [least, most] = [Math.min(...inks), Math.max(...inks)];
      return WHITE * (most - least) > COLOURED.chroma * most ? inks.indexOf(least) : undefined;
    }),
  );
  return [0, 1, 2].filter((channel) => shareOf(hues, (hue) => hue === channel) > COLOURED.share).length > 1;
}

/** Whether nothing else stands on a lone row's line. */
function isAlone(pane: Pane, { runs }: Screen): boolean {
  const box = boxOf(pane);
  const line = grow(box, box[3] - box[1], 0);
  return (
    pane.rows[0].cells.filter(isInked).every(isKnown) &&
    runs.every((run) => run.glyphs.length < 3 || holdsCentreOf(box, run.box) || !intersects(line, run.box))
  );
}
