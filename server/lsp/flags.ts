// Flags as the editor knows them: diagnostics, quick fixes, and the part of the page to show in a hover.
import { existsSync } from 'node:fs';
import { t } from '@vscode/l10n';
import {
  CodeActionKind,
  DiagnosticSeverity,
  type CodeAction,
  type Diagnostic,
  type Range,
} from 'vscode-languageserver/node';
import { memoizeWeakly } from '../util/collections';
import { isProblem } from '../core/severity';
import { canTakeOther, type Flag, type Page, type Region } from '../core/page';
import { describeFlag } from '../api/labels';
import type { Extent, SourceMap } from '../markdown/edits/sourceMap';
import type { Session } from '../session/session';
import { linesOf, rangeIn } from './positions';

const SOURCE = 'Pagefork';
const MAX_QUOTE_CHARACTERS = 40;

export interface PlacedFlag extends Extent {
  page: Page;
  /** The region with the user's edits. */
  region: Region;
  flag: Flag;
  index: number;
}

const placedFlags = memoizeWeakly((map: SourceMap): PlacedFlag[] =>
  map.pages.flatMap((page) =>
    page.regions
      .filter((stored) => stored.flags.length > 0 && !stored.leftOut)
      .flatMap((stored) => {
        const region = map.current(stored);
        return region.flags.map((flag, index) => {
          const extent = flag.span ? map.extentOfSpan(stored, flag.span) : map.extentOf(stored);
          return { ...extent, page, region, flag, index };
        });
      }),
  ),
);

export function flagsIn(map: SourceMap, { start, end }: Range): PlacedFlag[] {
  const [from, to] = [start, end].map((position) => linesOf(map).offsetAt(position));
  return placedFlags(map).filter((flag) => flag.start <= to && flag.end >= from);
}

function diagnosticOf(map: SourceMap, placed: PlacedFlag): Diagnostic {
  const { flag, region } = placed;
  return {
    range: rangeIn(map, placed),
    // The Problems view does not list a hint.
    severity: isProblem(flag, region) ? DiagnosticSeverity.Warning : DiagnosticSeverity.Hint,
    source: SOURCE,
    code: flag.code,
    message: describeFlag(flag, t),
  };
}

type SourceState = 'same' | 'changed' | 'missing';

export async function sourceStateOf(session: Session): Promise<SourceState> {
  if (!existsSync(session.path)) return 'missing';
  return (await session.isSourceChanged()) ? 'changed' : 'same';
}

function sourceDiagnostic(state: Exclude<SourceState, 'same'>): Diagnostic {
  const range = { start: { line: 0, character: 0 }, end: { line: 0, character: 0 } };
  const message =
    state === 'changed'
      ? t('The source file has changed since it was parsed.')
      : t("The source file can't be found. It may have been renamed, moved or deleted.");
  return { range, severity: DiagnosticSeverity.Information, source: SOURCE, code: `source-${state}`, message };
}

export function diagnosticsOf(map: SourceMap, source: SourceState): Diagnostic[] {
  return [
    ...(source === 'same' ? [] : [sourceDiagnostic(source)]),
    ...placedFlags(map).map((placed) => diagnosticOf(map, placed)),
  ];
}

/** The commands are the extension's, which adds its settings and sends `pagefork/correct`. */
export function codeActionsOf(
  { path, file }: Session,
  map: SourceMap,
  range: Range,
  source: SourceState,
): CodeAction[] {
  const flags = flagsIn(map, range);
  const diagnostics = flags.map((placed) => diagnosticOf(map, placed));
  const under = map.regionAt(linesOf(map).offsetAt(range.start));
  const region = flags.at(0)?.region ?? (under?.isInside ? under.region : undefined);
  const actions = flags.flatMap((placed, at) => flagActions(path, placed, diagnostics[at], flags.length > 1));
  if (region) actions.push(...readingActions(path, region, diagnostics));
  if (source === 'same' || range.start.line > 0) return actions;
  const remedy =
    source === 'changed'
      ? action(t('Parse again'), 'parse', { path }, [sourceDiagnostic(source)])
      : action(t('Look for the source file'), 'showPreview', { path: file.paths.markdown }, [sourceDiagnostic(source)]);
  return [...actions, remedy];
}

function flagActions(path: string, placed: PlacedFlag, diagnostic: Diagnostic, isOneOfMany: boolean): CodeAction[] {
  const { region, flag, index } = placed;
  const target = { path, regionId: region.id, flag: index };
  if (flag.mergeReason === 'conflict')
    return [
      action(t('Keep mine'), 'keepMine', target, [diagnostic]),
      action(t('Take new'), 'takeNew', target, [diagnostic]),
    ];
  const check = isOneOfMany && flag.span ? t('Mark "{0}" as checked', quote(flag.span.text)) : t('Mark as checked');
  const markChecked = action(check, 'markChecked', target, [diagnostic]);
  if (!canTakeOther(region, flag)) return [markChecked];
  const other = flag.other?.text;
  const take = other ? t('Take the other reading: "{0}"', quote(other)) : t('Take the other reading: nothing');
  return [{ ...action(take, 'takeOther', target, [diagnostic]), isPreferred: true }, markChecked];
}

function readingActions(path: string, region: Region, diagnostics: Diagnostic[]): CodeAction[] {
  return [
    ['', 'readAgain', t('Read this region again')],
    ['table', 'readAsTable', t('Read as a table')],
    ['formula', 'readAsFormula', t('Read as a formula')],
    ['code', 'readAsCode', t('Read as code')],
    ['text', 'readAsText', t('Read as text')],
  ]
    .filter(([kind]) => kind !== region.kind)
    .map(([, command, title]) => action(title, command, { path, regionId: region.id }, diagnostics));
}

function action(title: string, command: string, target: object, diagnostics: Diagnostic[]): CodeAction {
  const kind = diagnostics.length > 0 ? CodeActionKind.QuickFix : CodeActionKind.RefactorRewrite;
  return { title, kind, diagnostics, command: { title, command: `pagefork.${command}`, arguments: [target] } };
}

/** VS Code would draw `$(name)` in a title as an icon. */
function quote(text: string): string {
  const characters = [...text.replace(/\s+/g, ' ').replaceAll('$(', '$ (')];
  return characters.slice(0, MAX_QUOTE_CHARACTERS).join('') + (characters.length > MAX_QUOTE_CHARACTERS ? '…' : '');
}
