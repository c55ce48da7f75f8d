import { statSync } from 'node:fs';
import { dirname } from 'node:path';
import pLimit from 'p-limit';
import * as vscode from 'vscode';
import { causeOf } from '../server/util/failure';
import type { Rename } from '../server/api/rename';
import { didRenameRequest, willRenameRequest } from '../server/api/protocol';
import type { Batch } from './batch/batch';
import { isOutput, isSource } from './chosenFiles';
import { saveMarkdown } from './markdownEditor';
import { plain, showFailure } from './messages';
import { Reopener } from './preview/reopen';
import { hasRecord, RECORD_SUFFIX, recordsIn } from './results';
import type { Server } from './server';
import { filesEnding } from './workspaceFiles';

type Renamed = vscode.FileRenameEvent['files'];

/** Keeps each result tied to its source when the user renames or moves either, or a folder, or undoes that. */
export function followRenames(server: Server, batch: Batch): vscode.Disposable {
  async function prepare(files: Renamed): Promise<void> {
    const renames = renamesOf(files);
    if (server.isStarted) await server.ask(willRenameRequest, { renames });
    // The editor hands unsaved typing to the new name only after it has reported the rename, and the server would miss it.
    for (const { uri, isDirty } of vscode.workspace.textDocuments)
      if (isDirty && renames.some(({ from }) => from === uri.fsPath) && hasRecord(uri)) await saveMarkdown(uri.fsPath);
  }

  async function follow(files: Renamed): Promise<void> {
    const renames = renamesOf(files);
    if (!(await mayConcernResults(files))) return;
    const { problems } = await server.ask(didRenameRequest, { renames });
    for (const problem of problems) void vscode.window.showWarningMessage(plain(problem));
  }

  // Renames are followed one at a time, since each starts from the names that the one before left.
  const oneAtATime = pLimit(1);
  const reopener = new Reopener();
  return vscode.Disposable.from(
    reopener,
    vscode.workspace.onWillRenameFiles((event) =>
      event.waitUntil(prepare(event.files).catch((error: unknown) => server.log.error(causeOf(error)))),
    ),
    vscode.workspace.onDidRenameFiles(({ files }) => {
      batch.followRenames(renamesOf(files));
      reopener.follow(renamesOf(files));
      oneAtATime(follow, files).catch((error: unknown) => showFailure(files[0].newUri.fsPath, error));
    }),
  );
}

function renamesOf(files: Renamed): Rename[] {
  return files
    .filter(({ oldUri, newUri }) => oldUri.scheme === 'file' && newUri.scheme === 'file')
    .map(({ oldUri, newUri }) => ({ from: oldUri.fsPath, to: newUri.fsPath }));
}

/** This keeps unrelated renames from starting the server. */
async function mayConcernResults(files: Renamed): Promise<boolean> {
  const renames = renamesOf(files);
  const folders = new Set(renames.flatMap(({ from, to }) => [dirname(from), dirname(to)]));
  if ([...folders].some((folder) => recordsIn(folder).length > 0)) return true;
  const mayBeTied =
    files.some(({ oldUri }) => isSource(oldUri) || isOutput(oldUri)) ||
    renames.some(({ to }) => statSync(to, { throwIfNoEntry: false })?.isDirectory());
  return mayBeTied && (await filesEnding(RECORD_SUFFIX, 1)).length > 0;
}
