import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import * as vscode from 'vscode';
import type { PreviewSetup } from '../../server/api/protocol';
import { translations } from '../settings';

/** The script and the styles are in the page itself, since a webview is slow to fetch them. */
export function previewHtml(webview: vscode.Webview, media: vscode.Uri, source: vscode.Uri): string {
  const nonce = randomUUID();
  const read = (name: string): string =>
    readFileSync(vscode.Uri.joinPath(media, name).fsPath, 'utf8').replace(/^\/[/*]# sourceMappingURL=.*/m, '');
  const styles = read('preview.css').replaceAll('url("./', `url("${webview.asWebviewUri(media).toString()}/`);
  const origin = webview.cspSource;
  // KaTeX sets style attributes. Those in a document's own text are removed when it is sanitised.
  const policy = `default-src 'none'; base-uri 'none'; form-action 'none'; img-src data: ${origin}; font-src ${origin}; style-src ${origin} 'nonce-${nonce}'; style-src-attr 'unsafe-inline'; script-src 'nonce-${nonce}'`;
  const setup: PreviewSetup = { path: source.fsPath, messages: translations() };
  return `<!doctype html>
<html lang="${vscode.l10n.bundle ? vscode.env.language : 'en'}">
<head>
  <meta charset="utf-8">
  <meta http-equiv="Content-Security-Policy" content="${policy}">
  <style nonce="${nonce}">${styles}</style>
</head>
<body data-setup="${encodeURIComponent(JSON.stringify(setup))}"><script nonce="${nonce}">${read('preview.js')}</script></body>
</html>`;
}
