import type { StructTreeNode } from 'pdfjs-dist/types/src/display/api';
import { describe, expect, it } from 'vitest';
import { marksBy, type PagePrimitives } from '../../server/core/analysis';
import { multiply, rotation, transformBox } from '../../server/core/geometry';
import { lineOf, PLAIN, replaceWords, wordsOf, type Line, type Word } from '../../server/core/lines';
import { Dice } from '../../training/generator/dice';
import type { Example, Label } from '../../training/layout/labels';
import { labelByRepetition } from '../../training/layout/real/repetition';
import { labelByTags } from '../../training/layout/real/tags';
import { carryLabels } from '../../training/layout/scans/carryLabels';

function line(text: string, left: number, top: number, size = 16): Line {
  const style = { ...PLAIN, size, baseline: top + size, source: 'text-layer', confidence: 1, weight: 0.1 } as const;
  return lineOf(
    text.split(' ').map((word, at): Word => {
      const start = left + 70 * at;
      return { ...style, text: word, box: [start, top, start + 60, top + size] };
    }),
  );
}

const pageOf = (lines: Line[]): PagePrimitives => ({ ...marksBy(() => []), width: 900, height: 1280, lines });

function prose(dice: Dice, rows: number, top = 200): Line[] {
  const word = (): string => dice.several(5, 8, () => dice.pick([...'abcdefgh'])).join('');
  return dice.several(rows, rows, (row) => line(dice.several(8, 8, word).join(' '), 100, top + 20 * row));
}

function kindOf(text: string, { lines }: PagePrimitives, labels: (Label | null)[]): string | undefined {
  return labels[wordsOf(lines).findIndex((word) => word.text === text)]?.kind;
}

describe('labels by repetition', () => {
  function label(extra: (page: number) => Line[], title?: string): (text: string) => string | undefined {
    const dice = new Dice(1);
    const pages = [0, 1, 2, 3].map((page) => ({
      primitives: pageOf([...extra(page), ...prose(dice, 40)]),
      isFirst: false,
      bookmarks: title ? [{ title, level: 1 }] : [],
    }));
    const labels = labelByRepetition(pages);
    return (text) => kindOf(text, pages[2].primitives, labels[2]);
  }

  it('takes a page number, and the changing head beside it', () => {
    const kind = label((page) => [line(['Ants', 'Bees', 'Cats', 'Dogs'][page], 100, 80), line(`${page + 7}`, 700, 80)]);
    expect([kind('Cats'), kind('9')]).toEqual(['furniture', 'furniture']);
  });

  it("leaves a long table's header and a repeated slide title unlabelled", () => {
    const header = label(() => ['Name', 'Unit', 'Price'].map((text, at) => line(text, 100 + 200 * at, 150)));
    expect(header('Unit')).toBeUndefined();
    expect(label(() => [line('Results', 100, 80, 30)])('Results')).toBeUndefined();
  });

  it('takes a bookmarked line for a heading', () => {
    expect(label((page) => (page === 2 ? [line('3.1 Methods', 100, 160)] : []), 'Methods')('Methods')).toBe('heading');
  });
});

describe('labels by tags', () => {
  const tag = (role: string, mcid: number): StructTreeNode => ({
    role,
    children: [{ type: 'content', id: `p1R_mc${mcid}` }],
  });
  const paragraph = prose(new Dice(1), 3, 400);
  const blocks = [[line('Methods', 100, 300, 24)], paragraph, [line('Figure 1', 100, 600)]];
  const footer = line('Confidential', 100, 1200);
  const page = pageOf([...blocks.flat(), footer]);
  const words = [
    ...blocks.flatMap((lines, mcid) => wordsOf(lines).map((word) => ({ ...word, mcid }))),
    { ...footer.words[0], isArtifact: true },
  ];

  it('believes a tag only where the look agrees', () => {
    const tree = { role: 'Root', children: [tag('H2', 0), tag('P', 1), tag('P', 2)] };
    const { labels } = labelByTags(tree, page, words, false)!;
    const kinds = ['Methods', paragraph[0].words[0].text, 'Figure', 'Confidential'].map((text) =>
      kindOf(text, page, labels),
    );
    expect(kinds).toEqual(['heading', 'text', 'body', 'furniture']);
  });

  function kindsBy(roles: string[], blocks: Line[][]): (string | undefined)[] {
    const primitives = pageOf(blocks.flat());
    const marked = blocks.flatMap((lines, mcid) => wordsOf(lines).map((word) => ({ ...word, mcid })));
    const { labels } = labelByTags({ role: 'Root', children: roles.map(tag) }, primitives, marked, false)!;
    return blocks.map(([first]) => kindOf(first.words[0].text, primitives, labels));
  }

  it('takes a numbered item for a heading if it is bold and large', () => {
    const bold = (one: Line): Line[] => replaceWords([one], (word) => ({ ...word, bold: true }));
    const items = [bold(line('2.5 Methods', 100, 300, 20)), paragraph, bold(line('1. Stir', 100, 600))];
    expect(kindsBy(['LI', 'P', 'LI'], items)).toEqual(['heading', 'text', 'list']);
  });

  it('gives no region to the parts of a paragraph that a typed line break cuts', () => {
    const rows = prose(new Dice(2), 4, 600);
    expect(kindsBy(['P', 'P', 'P'], [paragraph, rows.slice(0, 2), rows.slice(2)])).toEqual(['text', 'body', 'body']);
  });

  it('drops a page whose tags miss most of its text', () => {
    expect(labelByTags({ role: 'Root', children: [tag('H2', 0)] }, page, words, false)).toBeUndefined();
  });
});

describe('carrying labels to a scan', () => {
  const exampleOf = (lines: Line[]): Example => ({
    template: 'test',
    genre: 'paper',
    primitives: pageOf(lines),
    labels: lines.flatMap(({ words }, region) => words.map((): Label => ({ kind: 'text', region }))),
    order: 'file',
  });

  it('keeps every label through a scale, a shift, a turn and misread words', () => {
    for (let seed = 0; seed < 10; seed++) {
      const dice = new Dice(seed);
      const clean = exampleOf(prose(dice, 12));
      const scale = dice.between(0.8, 1.6);
      const matrix = multiply([scale, 0, 0, scale, dice.between(0, 60), 30], rotation(dice.between(-0.01, 0.01)));
      const lines = replaceWords(clean.primitives.lines, (word) => ({
        ...word,
        text: dice.chance(0.3) ? 'misread' : word.text,
        box: transformBox(matrix, word.box),
      }));
      expect(carryLabels(clean, pageOf(lines))).toMatchObject({ labels: clean.labels, order: 'unknown' });
    }
  });

  it('gives nothing for another page', () => {
    expect(carryLabels(exampleOf(prose(new Dice(1), 12)), pageOf(prose(new Dice(2), 12)))).toBeUndefined();
  });
});
