import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import type { PreviewSetup } from '../../server/protocol';
import { translations } from '../settings';

export function previewHtml(webview: vscode.Webview, media: vscode.Uri, source: vscode.Uri): string {
  const nonce = randomUUID();
  const link = (name: string): string => webview.asWebviewUri(vscode.Uri.joinPath(media, name)).toString();
  const own = webview.cspSource;
  // KaTeX sets style attributes. Those of a document are removed before it gets there.
  const policy = `default-src 'none'; base-uri 'none'; form-action 'none'; img-src data: ${own}; font-src ${own}; style-src ${own}; style-src-attr 'unsafe-inline'; script-src 'nonce-${nonce}'`;
  const setup: PreviewSetup = {
    path: source.fsPath,
    folder: webview.asWebviewUri(vscode.Uri.joinPath(source, '..')).toString(),
    messages: translations(),
  };
  return `<!doctype html>
<html lang="${vscode.l10n.bundle ? vscode.env.language : 'en'}">
<head>
  <meta charset="utf-8">
  <meta http-equiv="Content-Security-Policy" content="${policy}">
  <link rel="stylesheet" href="${link('preview.css')}">
</head>
<body data-setup="${encodeURIComponent(JSON.stringify(setup))}"><script nonce="${nonce}" src="${link('preview.js')}"></script></body>
</html>`;
}
