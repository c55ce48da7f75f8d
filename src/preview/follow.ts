import * as vscode from 'vscode';
import type { Spot } from '../../server/api/view';
import { rangeOfRequest, regionAtRequest, type Pointing } from '../../server/api/protocol';
import { editorsOf, showMarkdown } from '../markdownEditor';
import type { Server } from '../server';
import type { Previews } from './previews';

/** A scroll that follows one of Pagefork's within this time is only its echo. */
const ECHO_MS = 400;

/** Makes the Markdown's editor and the preview follow each other. */
export function syncWithEditor(server: Server, previews: Previews): vscode.Disposable {
  const highlight = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor('editor.rangeHighlightBackground'),
    borderColor: new vscode.ThemeColor('focusBorder'),
    borderStyle: 'solid',
    borderWidth: '0 0 0 2px',
  });
  let quietUntil = 0;
  const topLines = new WeakMap<vscode.TextEditor, number>();
  /** Only the latest request of each kind counts, since answers may overtake each other. */
  const latest = new Map<string, object>();
  const claim = (way: string): (() => boolean) => {
    const mark = {};
    latest.set(way, mark);
    return () => latest.get(way) === mark;
  };

  async function toPreview(
    how: Pointing,
    { uri }: vscode.TextDocument,
    { line, character }: vscode.Position,
  ): Promise<void> {
    const path = uri.scheme === 'file' ? previews.sourceOf(uri.fsPath) : undefined;
    if (!path) return;
    const isLatest = claim(`preview ${how}`);
    const found = await server.ask(regionAtRequest, { markdownPath: uri.fsPath, position: { line, character } });
    if (!isLatest()) return;
    const regionId = how === 'scroll' || found?.isInside ? found?.regionId : undefined;
    if (how === 'select') for (const panel of previews.of(path)) panel.selected = regionId;
    previews.send(path, { type: 'point', how, regionId });
  }

  async function toEditor(how: Pointing | 'open', path: string, regionId?: string, spot?: Spot): Promise<void> {
    // The clicks of a double click select the whole region, and must not do so after it.
    const isLatest = claim(`editor ${how === 'open' ? 'select' : how}`);
    const found = regionId ? await server.ask(rangeOfRequest, { path, regionId, spot }) : null;
    if (!isLatest()) return;
    if (!found) {
      if (how === 'hover') for (const editor of vscode.window.visibleTextEditors) editor.setDecorations(highlight, []);
      return;
    }
    const { start, end } = found.range;
    const range = new vscode.Selection(start.line, start.character, end.line, end.character);
    const editors =
      how === 'open'
        ? [await showMarkdown(found.markdownPath, { preserveFocus: false, selection: range })]
        : editorsOf(found.markdownPath);
    for (const editor of editors) {
      if (how === 'hover') {
        editor.setDecorations(highlight, range.isEmpty ? [] : [range]);
        continue;
      }
      quietUntil = Date.now() + ECHO_MS;
      if (how !== 'scroll') editor.selection = range;
      editor.revealRange(
        range,
        how === 'scroll' ? vscode.TextEditorRevealType.AtTop : vscode.TextEditorRevealType.InCenterIfOutsideViewport,
      );
    }
  }

  // A failure to follow costs the user nothing, so it is only logged.
  const quietly = (work: Promise<void>): void => void work.catch((error: Error) => server.log.warn(error.message));
  return vscode.Disposable.from(
    highlight,
    previews.asked.event(({ panel, message }) => {
      if (message.type !== 'point') return;
      if (message.how === 'select' || message.how === 'open') panel.selected = message.regionId;
      quietly(toEditor(message.how, panel.path, message.regionId, message.spot));
    }),
    server.hovered.event(({ document, position }) => quietly(toPreview('hover', document, position))),
    vscode.window.onDidChangeTextEditorSelection(({ textEditor, selections: [{ active }], kind }) => {
      const isByHand =
        kind === vscode.TextEditorSelectionChangeKind.Keyboard || kind === vscode.TextEditorSelectionChangeKind.Mouse;
      if (isByHand || (textEditor === vscode.window.activeTextEditor && Date.now() > quietUntil))
        quietly(toPreview('select', textEditor.document, active));
    }),
    // An edit shifts the cursor and the lines in view, and a parse makes many edits, so those moves are not followed.
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      if (previews.sourceOf(document.uri.fsPath)) quietUntil = Date.now() + ECHO_MS;
    }),
    vscode.window.onDidChangeTextEditorVisibleRanges(({ textEditor, visibleRanges }) => {
      const top = visibleRanges.at(0)?.start;
      const hasScrolled = top && top.line !== (topLines.get(textEditor) ?? 0);
      if (top) topLines.set(textEditor, top.line);
      if (hasScrolled && Date.now() > quietUntil) quietly(toPreview('scroll', textEditor.document, top));
    }),
  );
}
