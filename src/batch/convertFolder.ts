// Asks before a folder is converted, since that writes files all over its tree.
import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { PlannedFile } from '../../server/api/plan';
import { planRequest } from '../../server/api/protocol';
import { causeText, plain, t } from '../messages';
import type { Server } from '../server';
import { exclusionsFor } from '../settings';
import type { NewFile } from './batch';

/** The dialog names this many of the files that are passed over for each reason. The log has them all. */
const MAX_NAMED = 5;

/** Returns the files to convert, or undefined if the user cancels. */
export async function askToConvert(
  server: Server,
  paths: string[],
  heedsExclusions = true,
): Promise<NewFile[] | undefined> {
  const exclusions = heedsExclusions ? exclusionsFor(paths) : undefined;
  const planned = await server.ask(planRequest, { paths, exclusions });
  const count = planned.filter(({ skipped, problem }) => !skipped && !problem).length;
  const [others, excluded] = (['type', 'excluded'] as const).map((why) =>
    planned.filter(({ skipped }) => skipped === why),
  );
  for (const { path, problem } of [...others, ...excluded]) server.log.info(`${path}: ${problem ?? 'excluded'}`);

  const buttons = { convert: t('Convert'), elsewhere: t('Choose an Output Folder…'), all: t('Include Excluded Files') };
  const question =
    count === 0
      ? t('There is no PDF or image to convert.')
      : count === 1
        ? t('Convert 1 file to Markdown?')
        : t('Convert {0} files to Markdown?', count);
  const detail = [
    count > 0 && t('The outputs go beside each file, unless you choose a folder for them.'),
    excluded.length > 0 &&
      t('Excluded by files.exclude or .gitignore: {0}', named(excluded, ({ path }) => basename(path)).join(', ')),
    others.length > 0 &&
      named(others, ({ path, problem }) => t('Skipped {0}: {1}', basename(path), causeText(problem))).join('\n'),
  ];
  const answer = await vscode.window.showInformationMessage(
    question,
    { modal: true, detail: plain(detail.filter(Boolean).join('\n\n')) },
    ...(count > 0 ? [buttons.convert, buttons.elsewhere] : []),
    ...(excluded.length > 0 ? [buttons.all] : []),
  );
  if (answer === buttons.all) return askToConvert(server, paths, false);
  if (answer === buttons.convert) return besideSources(planned);
  if (answer !== buttons.elsewhere) return undefined;
  const dialog = { canSelectFiles: false, canSelectFolders: true, openLabel: t('Write Here') };
  const out = (await vscode.window.showOpenDialog(dialog))?.[0].fsPath;
  if (out === undefined) return undefined;
  return (await server.ask(planRequest, { paths, exclusions, out })).filter(({ skipped }) => !skipped);
}

export function besideSources(planned: readonly PlannedFile[]): NewFile[] {
  return planned.flatMap(({ path, stemIsShared, problem, skipped }) =>
    skipped ? [] : { path, stemIsShared, problem },
  );
}

function named(files: readonly PlannedFile[], nameOf: (file: PlannedFile) => string): string[] {
  const more = files.length - MAX_NAMED;
  return [...files.slice(0, MAX_NAMED).map(nameOf), ...(more > 0 ? [t('The log lists {0} more.', more)] : [])];
}
