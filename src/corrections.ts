import * as vscode from 'vscode';
import type { ExportFormat } from '../server/api/options';
import type { PageBox } from '../server/core/geometry';
import type { RegionKind } from '../server/core/page';
import { exportRequest, regionRequest, silentUndoNotification } from '../server/api/protocol';
import { askForText, chooseFlagsToCheck, chooseOtherReading } from './correctionQuestions';
import { Corrector, STATUS_MS, type RegionTarget } from './corrector';
import { activeMarkdown } from './markdownEditor';
import { showFailure, t } from './messages';
import type { Passwords } from './passwords';
import type { Previews } from './preview/previews';
import { registerRepairs } from './repairs';
import type { Server } from './server';
import { command, setContext } from './ui';

/** Registers the commands that correct a result, or copy from it. */
export function registerCorrections(server: Server, passwords: Passwords, previews: Previews): vscode.Disposable {
  const corrector = new Corrector(server, passwords, previews);

  async function takeOther({ path, regionId, flag }: RegionTarget): Promise<void> {
    const chosen =
      flag === undefined
        ? await chooseOtherReading(await server.ask(regionRequest, { path, regionId }))
        : { index: flag };
    if (chosen) await corrector.correct(path, { action: 'takeOther', regionId, flag: chosen.index });
  }

  async function markChecked({ path, regionId, flag }: RegionTarget): Promise<void> {
    const chosen = flag ?? (await chooseFlagsToCheck(await server.ask(regionRequest, { path, regionId })));
    if (chosen !== undefined) await corrector.correct(path, { action: 'check', regionId, flag: chosen });
  }

  async function retypeFlag({ path, regionId, flag = 0, text }: RegionTarget & { text?: string }): Promise<void> {
    text ??= await askForText((await server.ask(regionRequest, { path, regionId })).flags.at(flag));
    if (text !== undefined) await corrector.correct(path, { action: 'retype', regionId, flag, text });
  }

  const readAs = (name: string, kind?: RegionKind): vscode.Disposable =>
    corrector.onRegion<{ replacesEdits: boolean }>(name, ({ path, regionId, replacesEdits }) =>
      corrector.correct(path, { action: 'read', regionId, kind, replacesEdits }),
    );
  const copyAs = (name: string, format: ExportFormat): vscode.Disposable =>
    corrector.onRegion(name, async ({ path, regionId }) => {
      await vscode.env.clipboard.writeText((await server.ask(exportRequest, { path, regionId, format })).text);
      vscode.window.setStatusBarMessage(t('Copied.'), STATUS_MS);
    });
  const resolveAs = (name: string, keep: 'mine' | 'new'): vscode.Disposable =>
    corrector.onRegion(name, ({ path, regionId }) => corrector.correct(path, { action: 'resolve', regionId, keep }));
  const review = (name: string, step: 1 | -1, isWorstFirst?: boolean): vscode.Disposable =>
    corrector.onSource(name, (path) =>
      previews.show(path, { preserveFocus: false, message: { type: 'review', step, isWorstFirst } }),
    );

  return vscode.Disposable.from(
    corrector.onRegion('takeOther', takeOther),
    corrector.onRegion('markChecked', markChecked),
    corrector.onRegion<{ text: string }>('retypeFlag', retypeFlag),
    resolveAs('keepMine', 'mine'),
    resolveAs('takeNew', 'new'),
    review('nextFlag', 1),
    review('previousFlag', -1),
    review('reviewWorstFirst', 1, true),
    readAs('readAgain'),
    readAs('readAsTable', 'table'),
    readAs('readAsFormula', 'formula'),
    readAs('readAsCode', 'code'),
    readAs('readAsText', 'text'),
    copyAs('copyMarkdown', 'markdown'),
    copyAs('copyLatex', 'latex'),
    copyAs('copyCsv', 'csv'),
    command('drawBox', async (given?: { path: string; page: number; box?: PageBox; kind?: RegionKind }) => {
      if (!given?.box) return previews.active?.send({ type: 'draw' });
      await corrector.correct(given.path, { ...given, action: 'draw', box: given.box });
    }),
    corrector.onSource('undo', (path) => corrector.correct(path, { action: 'undo' })),
    corrector.onSource('redo', (path) => corrector.correct(path, { action: 'redo' })),
    registerRepairs(corrector, server, passwords, previews),
    previews.asked.event(({ panel, message }) => {
      if (message.type !== 'correct') return;
      void corrector
        .correct(panel.path, message.correction)
        .catch((error: unknown) => showFailure(panel.path, error))
        .then((isMade) => isMade === true || panel.send({ type: 'refused' }));
    }),
    routeUndoKey(server),
  );
}

/** In a Markdown file whose last correction changed no text, the Undo key must go to Pagefork. */
function routeUndoKey(server: Server): vscode.Disposable {
  const silent = new Set<string>();
  const update = (): void => void setContext('undoIsSilent', silent.has(activeMarkdown()?.document.uri.fsPath ?? ''));
  return vscode.Disposable.from(
    server.started.event((client) =>
      client.onNotification(silentUndoNotification, ({ markdownPath, isSilent }) => {
        silent[isSilent ? 'add' : 'delete'](markdownPath);
        update();
      }),
    ),
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (contentChanges.length > 0 && silent.delete(document.uri.fsPath)) update();
    }),
    vscode.window.onDidChangeActiveTextEditor(update),
  );
}
