import * as vscode from 'vscode';
import { DEFAULT_MODEL, type ParseOptions } from '../server/api/options';
import type { Exclusions } from '../server/api/plan';
import type { ServerSettings } from '../server/api/protocol';

/** Each of these settings has the name and the values of its option. */
const SAME_AS_OPTIONS = [
  'effort',
  'ocr',
  'keepFurniture',
  'pageMarkers',
  'csv',
  'tables',
  'figures',
  'figureText',
  'flags',
  'frontMatter',
  'lineReader',
  'language',
  'scriptData',
  'cache',
  'device',
  'precision',
  'threads',
  'server',
  'serverConcurrency',
  'decode',
  'tolerance',
  'diffusionThreshold',
  'drafters',
] as const satisfies (keyof ParseOptions)[];

/** The settings are read for each job, so a change needs no restart. `path` chooses a workspace folder's settings. */
export function parseOptions(path?: string): Partial<ParseOptions> & Pick<ParseOptions, 'model' | 'hub'> {
  const settings = vscode.workspace.getConfiguration('pagefork', path === undefined ? null : vscode.Uri.file(path));
  const http = vscode.workspace.getConfiguration('http');
  return {
    ...Object.fromEntries(SAME_AS_OPTIONS.map((name) => [name, settings.get(name)])),
    model: settings.get<string>('model') || DEFAULT_MODEL,
    hub: {
      offline: settings.get<boolean>('offline'),
      endpoint: settings.get<string>('download.mirror'),
      certificates: settings.get<string>('download.certificates'),
      proxy: http.get<string>('proxy'),
      proxyAuthorization: http.get<string | null>('proxyAuthorization') ?? undefined,
      noProxy: http.get<string[]>('noProxy')?.join(','),
    },
  };
}

/** Gives `files.exclude` as it holds for each of these paths. Nobody wants the documents of installed packages converted. */
export function exclusionsFor(paths: readonly string[]): Exclusions[] {
  const byRoot = paths.map((path): [string, Exclusions] => {
    const uri = vscode.Uri.file(path);
    const root = vscode.workspace.getWorkspaceFolder(uri)?.uri.fsPath ?? path;
    const globs = vscode.workspace.getConfiguration('files', uri).get<Exclusions['globs']>('exclude');
    return [root, { root, globs: { '**/node_modules': true, ...globs } }];
  });
  return [...new Map(byRoot).values()];
}

export function serverSettings(): ServerSettings {
  return { unloadAfterSeconds: vscode.workspace.getConfiguration('pagefork').get<number>('unloadAfterSeconds') };
}

/** Returns the Node.js that the user has chosen in place of the editor's, if any. */
export function nodeRuntime(): string | undefined {
  return vscode.workspace.getConfiguration('pagefork').get<string>('runtime') || undefined;
}

export function translations(): Record<string, string> {
  return vscode.l10n.bundle ?? {};
}
