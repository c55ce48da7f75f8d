// The scores of opendataloader-bench, which holds DP-Bench's pages.
import { parseFragment, type DefaultTreeAdapterTypes as Html } from 'parse5';
import { editDistance, treeDistance, type Tree } from './editDistance';
import { pipesToHtml } from './pipeTables';

export const SCORE_NAMES = ['overall', 'nid', 'teds', 'mhs'] as const;

/** Scores are on 0..1. `teds` needs a table in the label, and `mhs` a heading. */
export type Scores = Partial<Record<(typeof SCORE_NAMES)[number], number>>;

/** `size` is 0 where the page has nothing of this sort. */
interface SizedTree {
  root: Tree;
  size: number;
}

export function scorePage(labelMarkdown: string, predictedMarkdown: string): Scores {
  const [label, prediction] = [pipesToHtml(labelMarkdown), pipesToHtml(predictedMarkdown)];
  const parts = {
    nid: textSimilarity(collapse(label), collapse(prediction)),
    teds: treeSimilarity(tableTree(label), tableTree(prediction)),
    mhs: treeSimilarity(headingTree(label), headingTree(prediction)),
  };
  return { overall: mean(Object.values(parts)), ...parts };
}

/** TEDS of two HTML tables. */
export function tableSimilarity(label: string, prediction: string): number {
  return treeSimilarity(tableTree(label), tableTree(prediction)) ?? 0;
}

export function meanScores(pages: readonly Scores[]): Scores {
  return Object.fromEntries(SCORE_NAMES.map((name) => [name, mean(pages.map((page) => page[name]))]));
}

function mean(values: readonly (number | undefined)[]): number | undefined {
  const present = values.filter((value) => value !== undefined);
  return present.length > 0 ? present.reduce((sum, value) => sum + value) / present.length : undefined;
}

function collapse(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

function textSimilarity(a: string, b: string): number {
  return a === b ? 1 : 1 - editDistance(a, b, 2) / [...a, ...b].length;
}

function treeSimilarity(label: SizedTree, prediction: SizedTree): number | undefined {
  if (label.size === 0) return undefined;
  if (prediction.size === 0) return 0;
  return Math.max(0, 1 - treeDistance(prediction.root, label.root) / Math.max(label.size, prediction.size));
}

function headingTree(markdown: string): SizedTree {
  const [before, ...rest] = markdown.split(/^#{1,6}[ \t]+(.*)$/m).map(collapse);
  const content = (text: string): Tree[] => (text ? [{ kind: 'content', text, children: [] }] : []);
  const children = content(before);
  for (let at = 0; at < rest.length; at += 2)
    children.push({ kind: 'heading', text: rest[at], children: content(rest[at + 1]) });
  const size = children.reduce((count, child) => count + 1 + child.children.length, 1);
  return { root: { kind: 'root', text: '', children }, size: rest.length > 0 ? size : 0 };
}

/** All of a page's tables under one root. */
function tableTree(markdown: string): SizedTree {
  const tables = parseFragment(markdown.match(/<table.*?<\/table>/gis)?.join('') ?? '');
  const count = (parent: Html.ParentNode): number =>
    elementsOf(parent).reduce((sum, child) => sum + 1 + count(child), 0);
  return { root: { kind: 'root', text: '', children: elementsOf(tables).map(toTree) }, size: count(tables) };
}

function elementsOf(parent: Html.ParentNode): Html.Element[] {
  return parent.childNodes.flatMap((child) => {
    if (!('tagName' in child)) return [];
    return ['thead', 'tbody'].includes(child.tagName) ? elementsOf(child) : [child];
  });
}

function toTree(element: Html.Element): Tree {
  if (!['td', 'th'].includes(element.tagName))
    return { kind: element.tagName, text: '', children: elementsOf(element).map(toTree) };
  const spans = ['colspan', 'rowspan'].map((span) => element.attrs.find(({ name }) => name === span)?.value ?? '1');
  return { kind: `td ${spans.join()}`, text: collapse(innerMarkup(element)), children: [] };
}

function innerMarkup(element: Html.Element): string {
  const parts = element.childNodes.map((child) => {
    if (!('tagName' in child)) return 'value' in child ? child.value : '';
    return child.tagName === 'br' ? ' ' : `<${child.tagName}>${innerMarkup(child)}</${child.tagName}>`;
  });
  return parts.join('');
}
