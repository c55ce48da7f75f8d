import * as vscode from 'vscode';
import { DEFAULT_MODEL, DEFAULT_OPTIONS, type ParseOptions } from '../server/document/options';

/** Read for each job, so a change needs no restart. */
export function parseOptions(): Partial<ParseOptions> {
  const own = vscode.workspace.getConfiguration('pagefork');
  const http = vscode.workspace.getConfiguration('http');
  return {
    model: own.get<string>('model') || DEFAULT_MODEL,
    effort: own.get<ParseOptions['effort']>('effort') ?? DEFAULT_OPTIONS.effort,
    lineReader: own.get<string>('lineReader') ?? DEFAULT_OPTIONS.lineReader,
    decode: own.get<ParseOptions['decode']>('decode') ?? DEFAULT_OPTIONS.decode,
    tolerance: own.get<number>('tolerance') ?? DEFAULT_OPTIONS.tolerance,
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
