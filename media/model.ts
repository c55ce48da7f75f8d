import { canTakeOther } from '../server/core/page';
import type { PageView, RegionView, ViewSummary, ViewUpdate } from '../server/api/view';
import { describeFlag, flagName, kindName } from '../server/api/labels';
import { setup, t } from './host';

/** This holds what the server has told the preview, and what the user points at. */
export const model = {
  summary: undefined as ViewSummary | undefined,
  /** Figures are loaded from this address of the Markdown's folder. */
  folder: '',
  pages: new Map<number, PageView>(),
  selected: undefined as string | undefined,
  /** The regions that were added to the selection. */
  alsoSelected: [] as string[],
  /** The flag that is under review, as a selector for its marks. */
  reviewed: undefined as string | undefined,
  hovered: undefined as string | undefined,
  /** This is set while the focus is being restored, which must not select anything. */
  isRefocusing: false,
  /** This region had the focus when it was drawn anew, while the preview itself had none. */
  owedFocus: undefined as string | undefined,
};

/** Returns the numbers of the pages that changed. */
export function applyUpdate({ summary, pages, dropped, isWhole }: ViewUpdate): number[] {
  const gone = isWhole ? [...model.pages.keys()] : dropped;
  model.summary = summary;
  for (const number of gone) model.pages.delete(number);
  for (const page of pages) model.pages.set(page.number, page);
  const hosts = pages.flatMap(({ regions }) => regions.flatMap(({ hostPage }) => hostPage ?? []));
  return [...new Set([...gone, ...pages.map(({ number }) => number), ...hosts])];
}

export function findRegion(id: string | undefined): { page: PageView; region: RegionView } | undefined {
  const page = model.pages.get(Number(/^p(\d+)/.exec(id ?? '')?.[1]));
  const region = page?.regions.find((candidate) => candidate.id === id);
  return page && region && { page, region };
}

export function allRegions(): RegionView[] {
  return [...model.pages.values()].sort((a, b) => a.number - b.number).flatMap(({ regions }) => regions);
}

export function isEditable(page: PageView, { state }: RegionView): boolean {
  return !page.isDraft && state === undefined;
}

/** A join reaches one page on at most. */
export function isJoined({ id, continues }: RegionView): boolean {
  const number = findRegion(id)?.page.number ?? 0;
  const near = [number, number + 1].flatMap((page) => model.pages.get(page)?.regions ?? []);
  return continues !== undefined || near.some((other) => other.continues === id);
}

/** Names the region's flags, or else its state, if there is anything to say. */
export function statusOf({ flags, state, reader, markdown, leftOut, corrected }: RegionView): string | undefined {
  if (state === 'draft') return t('draft');
  if (state === 'reading') return t('reading');
  if (flags.length > 0) return [...new Set(flags.map(({ code }) => flagName(code, t)))].join(', ');
  if (reader === 'user') return markdown === '' ? t('deleted') : t('edited');
  if (leftOut) return t('left out');
  return corrected && t('corrected');
}

/** Gives a box or a rendered block what the two have in common: their marks, their tooltip and their menu. */
export function markRegion(node: HTMLElement, page: PageView, region: RegionView): void {
  const { id, kind, flags, state = 'done', reader, markdown } = region;
  const context = {
    preventDefaultContextMenuItems: node.tagName === 'BUTTON',
    webviewSection: isEditable(page, region) ? 'region' : 'draft',
    path: setup.path,
    regionId: id,
    pageforkKind: kind,
    pageforkFlagged: flags.length > 0,
    pageforkConflict: region.rival !== undefined,
    pageforkJoined: isJoined(region),
    pageforkHasOther: flags.some((flag) => canTakeOther(region, flag)),
  };
  Object.assign(node.dataset, { id, kind, state, vscodeContext: JSON.stringify(context) });
  const classes = {
    flagged: flags.length > 0,
    deleted: reader === 'user' && markdown === '',
    selected: id === model.selected || model.alsoSelected.includes(id),
    hovered: id === model.hovered,
  };
  for (const [name, isOn] of Object.entries(classes)) node.classList.toggle(name, isOn);
  node.title = flags.map((flag) => describeFlag(flag, t)).join('\n');
}

/** The menu of a flag's mark acts on that flag alone. */
export function tieToFlag(mark: HTMLElement, region: RegionView, flag: number): void {
  const vscodeContext = JSON.stringify({ flag, pageforkHasOther: canTakeOther(region, region.flags[flag]) });
  Object.assign(mark.dataset, { flag, vscodeContext });
}

export function regionName(region: RegionView): string {
  const level = region.kind === 'heading' ? ` ${region.markdown.search(/[^#]|$/)}` : '';
  return [kindName(region.kind, t) + level, statusOf(region)].filter(Boolean).join(' · ');
}

/** Replaces a node's children, and gives the focus back to the region that had it. */
export function replaceRegions(parent: HTMLElement, children: readonly Node[]): void {
  const focused = parent.contains(document.activeElement)
    ? (document.activeElement as HTMLElement).dataset.id
    : undefined;
  parent.replaceChildren(...children);
  // Taking the focus now would take it from the editor, so the region gets it when the preview next has it.
  if (focused && !document.hasFocus()) model.owedFocus = focused;
  if (model.reviewed) parent.querySelector(model.reviewed)?.classList.add('reviewed');
  model.isRefocusing = true;
  if (focused && document.hasFocus())
    parent.querySelector<HTMLElement>(`[data-id="${CSS.escape(focused)}"]`)?.focus({ preventScroll: true });
  model.isRefocusing = false;
}
