// The OpenAI-compatible server that a user may set in place of the local model.
import * as vscode from 'vscode';
import { t } from './messages';
import { parseOptions } from './settings';
import { command } from './ui';

/** Returns the host that pages are sent to, if any. An invalid address gives `?`, and is refused when work starts. */
export function serverHost(): string | undefined {
  const { server } = parseOptions();
  return server ? (URL.canParse(server) && new URL(server).host) || '?' : undefined;
}

/** A key is kept for one host, so that a new address never gets an old key. */
const secretName = (host: string): string => `serverKey:${host}`;

export async function serverKey(secrets: vscode.SecretStorage): Promise<string | undefined> {
  const host = serverHost();
  return host && secrets.get(secretName(host));
}

export function registerServerKey(secrets: vscode.SecretStorage): vscode.Disposable {
  return command('setServerKey', async () => {
    const host = serverHost();
    if (!host) {
      void vscode.window.showInformationMessage(t("Set the server's address first."));
      return void vscode.commands.executeCommand('pagefork.openMachineSettings', 'pagefork.server');
    }
    const key = await vscode.window.showInputBox({
      prompt: t('The key for {0}. Leave it empty to remove the one that is kept.', host),
      password: true,
      ignoreFocusOut: true,
    });
    if (key !== undefined) await (key ? secrets.store(secretName(host), key) : secrets.delete(secretName(host)));
  });
}
