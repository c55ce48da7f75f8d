import { sum } from '../server/util/collections';
import type { Span } from '../server/core/page';
import type { PageView, RegionView } from '../server/api/view';
import { conflictOf } from './conflict';
import { element, icon } from './dom';
import { correct, t } from './host';
import { findRegion, markRegion, model, regionName, replaceRegions, statusOf, tieToFlag } from './model';
import { pageTitle } from './pagesPane';
import { Pane } from './pane';
import { renderMarkdown } from './render';

/** These heights, in pixels, estimate that of a page which has not been drawn. */
const GUESS = { page: 60, region: 14, character: 0.4 };
const INDENT_EM_PER_SPACE = 0.7;

/** This holds what each block was drawn from. An unchanged block is kept, with its selection and its pictures. */
const drawnFrom = new WeakMap<Element, string>();

/** This pane shows the rendered Markdown. */
export const textPane = new Pane('text', t('Rendered Markdown'), {
  reserve(section, number) {
    const regions = model.pages.get(number)?.regions ?? [];
    section.style.height = `${GUESS.page + sum(regions, ({ markdown }) => GUESS.region + GUESS.character * markdown.length)}px`;
  },
  fill(section, number) {
    const page = model.pages.get(number);
    const old = new Map([...section.children].map((block) => [drawnFrom.get(block), block]));
    const reused = (facts: unknown, draw: () => HTMLElement): Element => {
      const key = JSON.stringify([facts, page?.isDraft, page?.sourceHash]);
      const block = old.get(key) ?? draw();
      drawnFrom.set(block, key);
      return block;
    };
    const added = (text: string | undefined, after?: string): Element[] =>
      text ? [reused([text, after], () => element('div', 'added', renderMarkdown(text, '')))] : [];
    const blocks = (page ? regionsShownOn(page) : []).flatMap((region) => [
      ...(isShown(region) ? [reused({ ...region, added: undefined }, () => blockOf(page!, region))] : []),
      ...added(region.added, region.id),
    ]);
    replaceRegions(section, [element('h2', 'page-title', pageTitle(number)), ...added(page?.added), ...blocks]);
    section.style.height = '';
  },
  empty(section) {
    section.style.height = `${section.offsetHeight}px`;
    section.replaceChildren();
  },
});

/** The user may have put a region's text among another page's. */
function regionsShownOn({ regions, hosted }: PageView): RegionView[] {
  return hosted?.flatMap((id) => findRegion(id)?.region ?? []) ?? regions.filter(({ hostPage }) => !hostPage);
}

function isShown({ markdown, flags, state, leftOut }: RegionView): boolean {
  if (leftOut) return false;
  return markdown !== '' || flags.length > 0 || state === 'draft' || state === 'reading';
}

function blockOf(page: PageView, region: RegionView): HTMLElement {
  const { kind, markdown, flags, box } = region;
  // The indent is removed, since an item of an inner list would be taken for code when it is rendered alone.
  const indent = kind === 'list' ? markdown.search(/\S/) : 0;
  const text = markdown.trimStart().replace(/^- \[([ xX])\]/, (_, mark) => (mark === ' ' ? '☐' : '☑'));
  const content = text
    ? renderMarkdown(text, page.isDraft ? undefined : `${page.sourceHash}-${box.join()}`)
    : element('p', 'placeholder', regionName(region));
  const resolve = (keep: 'mine' | 'new'): void => correct({ action: 'resolve', regionId: region.id, keep });
  const block = element('div', 'block', region.rival === undefined ? content : conflictOf(region, resolve));
  block.tabIndex = 0;
  if (indent > 0) block.style.marginInlineStart = `${indent * INDENT_EM_PER_SPACE}em`;
  for (const [at, flag] of flags.entries()) {
    const mark = flag.span && underline(block, markdown, flag.span);
    if (mark) tieWithCell(mark, region, at);
  }
  if (flags.length > 0 && text) block.append(element('div', 'doubt', icon('warning'), statusOf(region)!));
  if (!page.isDraft)
    block.append(Object.assign(element('span', 'grip', icon('gripper')), { title: t('Drag to reorder') }));
  markRegion(block, page, region);
  return block;
}

/** The menu of a doubtful text's cell acts on that flag too. A cell with several flags leaves the choice open. */
function tieWithCell(mark: HTMLElement, region: RegionView, flag: number): void {
  tieToFlag(mark, region, flag);
  const cell = mark.closest<HTMLElement>('td, th');
  if (cell) cell.dataset.vscodeContext = cell.dataset.vscodeContext ? '{}' : mark.dataset.vscodeContext;
}

/** Marks a span in the rendered block. It is found by its text, and by how often that text comes before it. */
function underline(block: HTMLElement, markdown: string, { text, start }: Span): HTMLElement | undefined {
  if (text === '') return undefined;
  const plain = (source: string): string =>
    source.replace(/(?<!\\)<[^>]*>|^!\[.*/g, '').replace(/\\(\p{P}|\p{S})/gu, '$1');
  const wanted = plain(text);
  let earlier = plain(markdown.slice(0, start)).split(wanted).length - 1;
  const walker = document.createTreeWalker(block, NodeFilter.SHOW_TEXT);
  while (wanted && walker.nextNode()) {
    const node = walker.currentNode as Text;
    if (node.parentElement?.closest('.maths')) continue;
    for (let at = node.data.indexOf(wanted); at >= 0; at = node.data.indexOf(wanted, at + wanted.length)) {
      if (earlier-- > 0) continue;
      const range = new Range();
      range.setStart(node, at);
      range.setEnd(node, at + wanted.length);
      const mark = element('mark', '');
      range.surroundContents(mark);
      return mark;
    }
  }
  return undefined;
}
