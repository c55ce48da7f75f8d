// The OpenAI-compatible servers that a user may set: one in place of the local model, and one with a chat model.
import { compact, uniq } from 'es-toolkit';
import * as vscode from 'vscode';
import { DEFAULT_CHAT, type ChatOptions } from '../server/api/chat';
import { t } from './messages';
import { parseOptions } from './settings';
import { command } from './ui';

/** Returns the host that pages are sent to, if any. */
export function serverHost(): string | undefined {
  return hostOf(parseOptions().server);
}

/** An invalid address gives `?`, and is refused when work starts. */
export function hostOf(address: string | undefined): string | undefined {
  return address ? (URL.canParse(address) && new URL(address).host) || '?' : undefined;
}

export function chatOptions(): ChatOptions {
  const settings = vscode.workspace.getConfiguration('pagefork');
  return {
    server: settings.get('chatServer', DEFAULT_CHAT.server),
    model: settings.get('chatModel', DEFAULT_CHAT.model),
    context: settings.get('chatContext', DEFAULT_CHAT.context),
  };
}

/** A key is kept for one host, so that a new address never gets an old key. */
const secretName = (host: string): string => `serverKey:${host}`;

export async function serverKey(
  secrets: vscode.SecretStorage,
  address = parseOptions().server,
): Promise<string | undefined> {
  const host = hostOf(address);
  return host && secrets.get(secretName(host));
}

export function registerServerKey(secrets: vscode.SecretStorage): vscode.Disposable {
  return command('setServerKey', async () => {
    const hosts = uniq(compact([serverHost(), hostOf(chatOptions().server)]));
    if (hosts.length === 0) {
      void vscode.window.showInformationMessage(t("Set the server's address first."));
      return void vscode.commands.executeCommand('pagefork.openMachineSettings', 'pagefork.server');
    }
    const host = hosts.length > 1 ? await vscode.window.showQuickPick(hosts, { title: t('Which server?') }) : hosts[0];
    if (!host) return;
    const key = await vscode.window.showInputBox({
      prompt: t('The key for {0}. Leave it empty to remove the one that is kept.', host),
      password: true,
      ignoreFocusOut: true,
    });
    if (key !== undefined) await (key ? secrets.store(secretName(host), key) : secrets.delete(secretName(host)));
  });
}
