import * as vscode from 'vscode';
import { DEFAULT_MODEL, type ParseOptions } from '../server/document/options';

/** Read for each job, so a change needs no restart. */
export function parseOptions(): Partial<ParseOptions> {
  const own = vscode.workspace.getConfiguration('pagefork');
  const http = vscode.workspace.getConfiguration('http');
  return {
    model: own.get<string>('model') || DEFAULT_MODEL,
    hub: {
      offline: own.get<boolean>('offline'),
      endpoint: own.get<string>('download.mirror'),
      certificates: own.get<string>('download.certificates'),
      proxy: http.get<string>('proxy'),
      proxyAuthorization: http.get<string | null>('proxyAuthorization') ?? undefined,
      noProxy: http.get<string[]>('noProxy')?.join(','),
    },
  };
}
