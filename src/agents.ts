import { kebabCase } from 'es-toolkit';
import * as vscode from 'vscode';
import { agentTexts, type AgentCall, type AgentReply } from '../server/api/agentTool';
import { causeOf } from '../server/util/failure';
import { DEFAULT_OPTIONS } from '../server/api/options';
import { agentRequest } from '../server/api/protocol';
import { hasLauncher, writeLauncher } from './mcpLauncher';
import { t } from './messages';
import type { Passwords } from './passwords';
import type { Server } from './server';
import { nodeRuntime, parseOptions } from './settings';
import { serverHost } from './sharedServer';
import { command } from './ui';

/** The command line reads these from its environment. Secrets are left out. */
const PASSED_ON = ['PAGEFORK_HOME', 'PAGEFORK_LINE_READER', 'HF_ENDPOINT', 'HF_HOME', 'XDG_CACHE_HOME'];

/** Registers the tool for VS Code's own agents, and the command that configures the same tool for others. */
export function registerAgents(
  context: vscode.ExtensionContext,
  server: Server,
  passwords: Passwords,
): vscode.Disposable {
  const storage = context.globalStorageUri.fsPath;
  const renewLauncher = (): ReturnType<typeof writeLauncher> =>
    writeLauncher({
      storage,
      node: nodeRuntime() ?? process.execPath,
      cli: context.asAbsolutePath('dist/cli.js'),
      platform: process.platform,
    });
  async function copyConfiguration(): Promise<void> {
    const pagefork = mcpServer(await renewLauncher());
    await vscode.env.clipboard.writeText(JSON.stringify({ mcpServers: { pagefork } }, null, 2));
    void vscode.window.showInformationMessage(
      t("The MCP configuration is on the clipboard. Paste it into your agent's settings."),
    );
  }
  if (hasLauncher(storage))
    renewLauncher().catch((error: unknown) => server.log.error(`${storage}: ${causeOf(error)}`));

  return vscode.Disposable.from(
    vscode.lm.registerTool<AgentCall>('pagefork_parseDocument', {
      prepareInvocation: ({ input: { path, save = true } }) => ({
        invocationMessage: new vscode.MarkdownString().appendText(t('Parsing {0}', path)),
        confirmationMessages: {
          title: t('Parse to Markdown'),
          message: new vscode.MarkdownString().appendText(question(path, save)),
        },
      }),
      async invoke({ input }, token) {
        const { path } = input;
        const ask = (password: string | undefined): Promise<AgentReply> =>
          server.work(agentRequest, { call: { ...input, password: password ?? input.password } }, { path, token });
        const reply = await passwords.use(path, ask).catch((error: unknown) => {
          throw new Error(`${path}: ${causeOf(error)}`);
        });
        return new vscode.LanguageModelToolResult(
          agentTexts(reply).map((text) => new vscode.LanguageModelTextPart(text)),
        );
      },
    }),
    command('copyMcpConfiguration', copyConfiguration, 'MCP'),
  );
}

function question(path: string, saves: boolean): string {
  const host = serverHost();
  if (!saves) return host ? t('Send {0} to the server {1}?', path, host) : t('Read {0} on this machine?', path);
  return host
    ? t('Send {0} to the server {1}, and write its Markdown beside it?', path, host)
    : t('Read {0} on this machine, and write its Markdown beside it?', path);
}

/** Describes an MCP server that runs on the editor's Node.js, with the current settings as its flags. */
function mcpServer([program, ...launcher]: [string, ...string[]]): {
  command: string;
  args: string[];
  env: Record<string, string | undefined>;
} {
  const { hub, cache, ...options } = parseOptions();
  const changed = Object.entries(options).filter(
    ([name, value]) => String(value) !== String(DEFAULT_OPTIONS[name as keyof typeof options]),
  );
  const args = [
    ...changed.flatMap(([name, value]) => [`--${kebabCase(name)}`, ...(value === true ? [] : [String(value)])]),
    ...(cache ? [] : ['--no-cache']),
    ...(hub.offline ? ['--offline'] : []),
  ];
  const env = {
    ELECTRON_RUN_AS_NODE: '1',
    ...Object.fromEntries(PASSED_ON.map((name) => [name, process.env[name]])),
    ...(hub.endpoint && { HF_ENDPOINT: hub.endpoint }),
    ...(hub.certificates && { NODE_EXTRA_CA_CERTS: hub.certificates }),
  };
  return { command: program, args: [...launcher, 'mcp', ...args], env };
}
