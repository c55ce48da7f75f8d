import * as vscode from 'vscode';

export const VIEW_TYPE = 'pagefork.preview';

export const isPreview = (tab: vscode.Tab | undefined): boolean =>
  tab?.input instanceof vscode.TabInputCustom && tab.input.viewType === VIEW_TYPE;

export function activeMarkdown(): vscode.TextEditor | undefined {
  const editor = vscode.window.activeTextEditor;
  return editor?.document.uri.scheme === 'file' && editor.document.uri.path.endsWith('.md') ? editor : undefined;
}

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
  const free = vscode.window.tabGroups.all.find(({ activeTab }) => !isPreview(activeTab));
  const viewColumn = editorsOf(path).at(0)?.viewColumn ?? free?.viewColumn ?? vscode.ViewColumn.Beside;
  return vscode.window.showTextDocument(vscode.Uri.file(path), {
    preview: false,
    preserveFocus,
    viewColumn,
    selection,
  });
}

/** Saves without formatting, since a formatter's changes would pass for the user's. Only the active editor allows that. */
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
