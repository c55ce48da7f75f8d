import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import { planRequest, resultRequest } from '../server/api/protocol';
import type { Batch } from './batch/batch';
import { askToConvert, besideSources } from './batch/convertFolder';
import { BATCH_VIEW } from './batch/view';
import { activeOrPicked, clickedOrSelected, diskPath, isOutput, isSource, selected } from './chosenFiles';
import { showMarkdown } from './markdownEditor';
import { nameOf, showFailure, t } from './messages';
import type { ParseCommand } from './parseCommand';
import type { Previews } from './preview/previews';
import type { Server } from './server';
import { command, setContext } from './ui';

/** A menu passes a Uri. A quick fix and the batch's rows pass a path, and the palette nothing. */
type CommandArgument = vscode.Uri | { path: string } | undefined;

/** Registers the commands that take files and folders. */
export function registerFileCommands(
  server: Server,
  previews: Previews,
  parse: ParseCommand,
  batch: Batch,
): vscode.Disposable {
  /** Runs the work on the given file, or if that is an output, on its source. */
  async function onSource(given: CommandArgument, work: (path: string) => Promise<void>): Promise<void> {
    const uri =
      given instanceof vscode.Uri ? given : given?.path ? vscode.Uri.file(given.path) : await activeOrPicked();
    if (!uri) return;
    try {
      const path = diskPath(uri);
      const source = isOutput(uri) ? (await server.ask(resultRequest, { path }))?.sourcePath : path;
      if (source && source !== path && !existsSync(source))
        void vscode.window.showWarningMessage(
          t("{0} can't be found, and no file in the workspace has its content.", nameOf(source)),
        );
      if (source) await work(source);
      else void vscode.window.showInformationMessage(t('Pagefork has no result for {0}.', nameOf(path)));
    } catch (error) {
      showFailure(uri.fsPath, error);
    }
  }

  async function convert(uris: readonly vscode.Uri[], { asksFirst = true } = {}): Promise<void> {
    try {
      const paths = uris.map(diskPath);
      const files = asksFirst
        ? await askToConvert(server, paths)
        : besideSources(await server.ask(planRequest, { paths }));
      if (!files) return;
      batch.add(files);
      await setContext('hasBatch');
      await vscode.commands.executeCommand(`${BATCH_VIEW}.focus`);
    } catch (error) {
      showFailure(uris[0].fsPath, error);
    }
  }

  return vscode.Disposable.from(
    command('parse', async (given: CommandArgument, selection?: unknown) => {
      const sources = selected(selection).filter(isSource);
      await (sources.length > 1 ? convert(sources, { asksFirst: false }) : onSource(given, (path) => parse.run(path)));
    }),
    command('parsePages', (given: CommandArgument) => onSource(given, (path) => parse.runOnPages(path))),
    command('showPreview', (given: CommandArgument) =>
      onSource(given, (path) => previews.show(path, { preserveFocus: false })),
    ),
    command('openFile', (given: { path: string; resume?: boolean; stemIsShared?: boolean; markdownPath?: string }) =>
      onSource(given, async (path) => {
        if (given.resume) return parse.run(path, { resume: true, stemIsShared: given.stemIsShared });
        if (given.markdownPath) {
          // A result in an output folder leads the preview to itself once its Markdown is open.
          await showMarkdown(given.markdownPath);
          await server.ask(resultRequest, { path: given.markdownPath });
          return previews.show(path);
        }
        const result = await server.ask(resultRequest, { path });
        await previews.show(path);
        if (result) await showMarkdown(result.markdownPath);
      }),
    ),
    command('convertFolder', async (clicked?: unknown, selection?: unknown) => {
      const dialog = { canSelectFiles: false, canSelectFolders: true, canSelectMany: true, openLabel: t('Convert') };
      const uris = (await clickedOrSelected(clicked, selection)) ?? (await vscode.window.showOpenDialog(dialog));
      if (uris?.length === 0)
        void vscode.window.showInformationMessage(t('The selection has no PDF, image or folder.'));
      else if (uris) await convert(uris);
    }),
    previews.asked.event(({ panel: { path }, message }) => {
      if (message.type !== 'run') return;
      const markdownPath = previews.summaryOf(path)?.markdownPath;
      if (message.action === 'cancel') server.cancel(path);
      else if (message.action !== 'openMarkdown')
        void onSource({ path }, () => parse.run(path, { resume: message.action === 'resume' }));
      else if (markdownPath)
        showMarkdown(markdownPath, { preserveFocus: false }).catch((error: unknown) =>
          showFailure(markdownPath, error),
        );
    }),
  );
}
