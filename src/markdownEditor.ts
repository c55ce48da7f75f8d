import * as vscode from 'vscode';

export function editorsOf(path: string): vscode.TextEditor[] {
  return vscode.window.visibleTextEditors.filter(
    ({ document: { uri } }) => uri.scheme === 'file' && uri.fsPath === path,
  );
}

/** Opens the Markdown where it is already on screen, or else in a column that has no preview, so that it never covers one. */
export async function showMarkdown(
  path: string,
  { preserveFocus = true, selection }: Pick<vscode.TextDocumentShowOptions, 'preserveFocus' | 'selection'> = {},
): Promise<vscode.TextEditor> {
  const free = vscode.window.tabGroups.all.find(
    ({ activeTab }) =>
      !(activeTab?.input instanceof vscode.TabInputCustom && activeTab.input.viewType === 'pagefork.preview'),
  );
  const viewColumn = editorsOf(path).at(0)?.viewColumn ?? free?.viewColumn ?? vscode.ViewColumn.Beside;
  return vscode.window.showTextDocument(vscode.Uri.file(path), {
    preview: false,
    preserveFocus,
    viewColumn,
    selection,
  });
}

/** A formatter's changes would pass for the user's. Only the active editor can be saved without it. */
export async function saveMarkdown(path: string): Promise<void> {
  const document = vscode.workspace.textDocuments.find(({ uri }) => uri.scheme === 'file' && uri.fsPath === path);
  if (!document) return;
  const { activeTab } = vscode.window.tabGroups.activeTabGroup;
  const isActive =
    activeTab?.input instanceof vscode.TabInputText && vscode.window.activeTextEditor?.document === document;
  if (isActive && vscode.workspace.getConfiguration('editor', document).get('formatOnSave'))
    await vscode.commands.executeCommand('workbench.action.files.saveWithoutFormatting');
  else await document.save();
}
