import * as vscode from 'vscode';
import { isFurniture, type Region } from '../server/document/page';

/** Opens the Markdown where it is already on screen, or else in the first column, so that it never covers the preview. */
export async function showMarkdown(path: string): Promise<vscode.TextEditor> {
  const shown = vscode.window.visibleTextEditors.find(({ document }) => document.uri.fsPath === path);
  return vscode.window.showTextDocument(vscode.Uri.file(path), {
    preview: false,
    viewColumn: shown?.viewColumn ?? vscode.ViewColumn.One,
  });
}

/** Selects a region's text, if the file has it. `regions` are all of the document's, in order. */
export async function revealRegion(path: string, regions: readonly Region[], id: string): Promise<void> {
  const editor = await showMarkdown(path);
  const { document } = editor;
  const lineEnd = document.eol === vscode.EndOfLine.CRLF ? '\r\n' : '\n';
  const text = lineEnd + document.getText() + lineEnd;
  // Regions are whole lines. They are found in order, because two may have the same text.
  let from = 0;
  for (const region of regions) {
    const lines = region.markdown.replaceAll('\n', lineEnd);
    const start = lines === '' ? -1 : text.indexOf(lineEnd + lines + lineEnd, from);
    if (region.id === id) {
      if (start < 0) return void vscode.window.setStatusBarMessage("This region's text is not in the Markdown.", 4000);
      editor.selection = new vscode.Selection(document.positionAt(start), document.positionAt(start + lines.length));
      return editor.revealRange(editor.selection, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
    }
    if (start >= 0 && !isFurniture(region)) from = start + lines.length;
  }
}
