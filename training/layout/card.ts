import { markdownTable } from '../flywheel/report';
import type { Scores } from './score';

export interface Round {
  /** What model/train.py records. `pages` counts by the source of their labels. */
  training: { pages: Record<string, number>; epochs: number; cpuSeconds: number };
  scores: Scores;
}

const SOURCES: Record<string, string> = {
  generated: 'Pages typeset by Chromium, LaTeX and LibreOffice',
  tagged: 'Real pages, labelled by their tags',
  repeated: 'Real pages, labelled by repetition and bookmarks',
  modelled: 'Real pages, model-labelled by the page model',
  scanned: 'Damaged renders, read by OCR',
};

const share = (value: number | undefined): string => value?.toFixed(3) ?? '';
const count = (value: number | undefined = 0): string => Math.round(value).toLocaleString('en');

export function cardOf(rounds: readonly Round[]): string {
  const head = ['', ...rounds.map((_, at) => `Round ${at + 1}`)];
  const row = (name: string, cell: (round: Round) => string): string[] => [name, ...rounds.map(cell)];
  const last = rounds[rounds.length - 1].scores;
  const training = [
    ...Object.entries(SOURCES).map(([source, name]) => row(name, ({ training }) => count(training.pages[source]))),
    row('Passes through all augmented copies', ({ training }) => String(training.epochs)),
    row('CPU seconds of training', ({ training }) => count(training.cpuSeconds)),
  ];
  const scores = [
    row('Pages scored', ({ scores }) => count(scores.pages)),
    row('Generated: regions that are right', ({ scores }) => share(scores.regions)),
    row('Generated: neighbours in the right order', ({ scores }) => share(scores.order)),
    row("Real: furniture's words found", ({ scores }) => share(scores.furniture.found)),
    row('Real: other words taken for furniture', ({ scores }) => share(scores.furniture.mistaken)),
    ...(Object.keys(last.byGenre).sort() as (keyof Scores['byGenre'])[]).map((genre) =>
      row(`Regions right in \`${genre}\``, ({ scores }) => share(scores.byGenre[genre])),
    ),
  ];
  const calibration = last.calibration.map((bin) => [
    String(bin.upTo),
    count(bin.regions),
    share(bin.meanScore),
    share(bin.right),
  ]);
  return `# The layout network

A graph network over a page's text segments and shapes. It gives each one's kind, which neighbours share a region, a cell, a row or a
column, and which of two regions is read first. It sees no pixels, and no words but a few cues. \`npm run train:layout\` makes it;
[training](../../training/README.md#the-layout-network) lists the sources and their licences. No benchmark page was trained on.

Each round goes on from the weights of the one before. The last one's are shipped.

${markdownTable(head, training)}

One document in twelve is held out for the scores below. They come from the same templates and packages as the rest, so they are higher than
those on [other people's documents](../../docs/benchmarks.md). A region is right if it has exactly the true words and kind, and a table as many filled cells.

${markdownTable(head, scores)}

Each output is scaled by the temperature that suits those pages best. A region's score is the product of the probabilities of its kind, of
the closest call about its extent, and of its least sure cell.

${markdownTable(['Scores up to', 'Regions', 'Mean score', 'Share that is right'], calibration)}
`;
}
