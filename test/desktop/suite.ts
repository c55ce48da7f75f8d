// Runs in the extension host of desktop VS Code, and so loads the native code under Electron.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';

async function parse(folder, stem, extension, effort) {
  await vscode.workspace.getConfiguration('pagefork').update('effort', effort, vscode.ConfigurationTarget.Global);
  await vscode.commands.executeCommand('pagefork.parse', vscode.Uri.file(join(folder, `${stem}.${extension}`)));
  assert.match(readFileSync(join(folder, `${stem}.md`), 'utf8'), /Bicycles travel free/);
  return JSON.parse(readFileSync(join(folder, `${stem}.pagefork.json`), 'utf8')).pages[0];
}

export async function run() {
  const folder = vscode.workspace.workspaceFolders[0].uri.fsPath;
  await vscode.extensions.getExtension('pagefork.pagefork').activate();
  await parse(folder, 'my 文档', 'pdf', 'fast');
  const { stats } = await parse(folder, 'scan', 'png', 'thorough');
  assert.ok(stats.tokens > 0, 'the page model did not read the scan');
}
