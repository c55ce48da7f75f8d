// Reads what a PDF declares about a page: its label, its bookmarks and its tagged headings.
import type { OPS, PDFDocumentProxy, PDFPageProxy } from 'pdfjs-dist';
import type { PDFOperatorList, RefProxy, StructTreeContent, StructTreeNode } from 'pdfjs-dist/types/src/display/api';
import { groupBy } from '../util/collections';
import type { PageFacts } from '../core/facts';
import type { PdfLibrary } from './pdfLibrary';
import type { Shown } from './pdfText';

const MAX_BOOKMARKS = 20_000;
const MAX_TITLE_LENGTH = 500;
const MAX_LABEL_LENGTH = 40;
// The id of a tag's content ends in the number of its marked-content sequence.
const MARK_NUMBER = /_mc(\d+)$/;

interface OutlineItem {
  title: string;
  dest: string | unknown[] | null;
  items: OutlineItem[];
}

/** A destination names a page, by its object or its index, and a view of it (PDF specification, 12.3.2.2). */
type Destination = [page: RefProxy | number | null, view?: { name: string }, ...numbers: (number | null)[]];

type Places = Pick<PageFacts, 'label' | 'bookmarks'>;

interface Bookmark {
  title: string;
  level: number;
  destination: Destination;
}

/** The outline and the labels are read once. A damaged one counts as none, since the pages don't need it. */
export function factsReader(): (pdf: PDFDocumentProxy, page: PDFPageProxy) => Promise<Places> {
  let bookmarks: Promise<Map<string, Bookmark[]>> | undefined;
  let labels: Promise<string[] | null> | undefined;
  return async (pdf, page) => {
    const byPage = await (bookmarks ??= readOutline(pdf)
      .catch(() => [])
      .then((all) => groupBy(all, ({ destination }) => pageKey(destination[0]))));
    const label = (await (labels ??= pdf.getPageLabels().catch(() => null)))?.[page.pageNumber - 1];
    return {
      label: oneLine(label ?? '', MAX_LABEL_LENGTH) || undefined,
      bookmarks: [page.ref, page.pageNumber - 1]
        .flatMap((target) => byPage.get(pageKey(target)) ?? [])
        .map(({ title, level, destination }) => ({ title, level, top: topOf(destination, page) })),
    };
  };
}

const pageKey = (page: Destination[0]): string => (typeof page === 'number' ? `${page}` : `${page?.num}R${page?.gen}`);

function oneLine(text: string, length: number): string {
  return text
    .slice(0, length)
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();
}

/** Lists the bookmarks depth first. pdf.js has already cut the outline's loops. */
async function readOutline(pdf: PDFDocumentProxy): Promise<Bookmark[]> {
  const bookmarks: Bookmark[] = [];
  let seen = 0;
  const visit = async (items: readonly OutlineItem[], level: number): Promise<void> => {
    for (const { title, dest, items: children } of items) {
      if (seen++ >= MAX_BOOKMARKS) return;
      const destination = (typeof dest === 'string' ? await pdf.getDestination(dest) : dest) as Destination | null;
      const shown = oneLine(title, MAX_TITLE_LENGTH);
      if (destination && shown) bookmarks.push({ title: shown, level, destination });
      await visit(children, level + 1);
    }
  };
  await visit((await pdf.getOutline()) ?? [], 1);
  return bookmarks;
}

/** Gives the height that a destination points to, on 0..1 of the page as displayed. */
function topOf([, view, ...numbers]: Destination, page: PDFPageProxy): number | undefined {
  const points: Record<string, (number | null)[] | undefined> = {
    XYZ: numbers,
    FitH: [null, numbers[0]],
    FitBH: [null, numbers[0]],
    FitV: [numbers[0], null],
    FitBV: [numbers[0], null],
    FitR: [numbers[0], numbers[3]],
  };
  const [x, y] = points[view?.name ?? ''] ?? [];
  if (typeof (page.rotate % 180 === 0 ? y : x) !== 'number') return undefined;
  const viewport = page.getViewport({ scale: 1 });
  const [, top] = viewport.convertToViewportPoint(x ?? 0, y ?? 0) as number[];
  return Math.min(1, Math.max(0, top / viewport.height));
}

type Tag = StructTreeNode | StructTreeContent;

function headingsIn(tag: Tag): StructTreeNode[] {
  if (!('role' in tag)) return [];
  return /^H[1-6]$/.test(tag.role) ? [tag] : tag.children.flatMap(headingsIn);
}

const contentIds = (tag: Tag): string[] => ('role' in tag ? tag.children.flatMap(contentIds) : [tag.id]);

/** `operators` are those that the page was drawn with. */
export async function readHeadings(
  page: PDFPageProxy,
  operators: PDFOperatorList,
  { pdfjs, parser }: PdfLibrary,
): Promise<PageFacts['taggedHeadings']> {
  const tree = (await page.getStructTree()) as StructTreeNode | null;
  const headings = tree ? headingsIn(tree) : [];
  if (headings.length === 0) return [];
  const texts = markedTexts(operators, pdfjs.OPS);
  return headings
    .map((heading) => {
      const parts = contentIds(heading).map(
        (id) => parser.bidi(texts.get(Number(MARK_NUMBER.exec(id)?.[1])) ?? '').str,
      );
      return { text: oneLine(parts.join(' '), MAX_TITLE_LENGTH), level: Number(heading.role[1]) };
    })
    .filter(({ text }) => text !== '');
}

/** Gives the text of each marked-content sequence, by its number. Headings are matched by their letters, so gaps need no spaces. */
function markedTexts({ fnArray, argsArray }: PDFOperatorList, codes: typeof OPS): Map<number, string> {
  const texts = new Map<number, string>();
  const open: (number | undefined)[] = [];
  for (let at = 0; at < fnArray.length && fnArray[at] !== codes.beginAnnotation; at++) {
    const [code, args, mark] = [fnArray[at], argsArray[at] as unknown[], open.at(-1)];
    if (code === codes.beginMarkedContent || code === codes.beginMarkedContentProps)
      open.push(typeof args[1] === 'number' ? args[1] : mark);
    else if (code === codes.endMarkedContent) open.pop();
    else if (code === codes.showText && mark !== undefined) {
      const shown = (args[0] as Shown[]).map((item) => (typeof item === 'number' ? '' : item.unicode));
      texts.set(mark, (texts.get(mark) ?? '') + shown.join(''));
    }
  }
  return texts;
}
