import type * as vscode from 'vscode';
import { registerAgents } from './agents';
import { Batch } from './batch/batch';
import { registerBatchView } from './batch/view';
import { registerCorrections } from './corrections';
import { registerFileCommands } from './fileCommands';
import { registerModelPicker } from './modelPicker';
import { ParseCommand } from './parseCommand';
import { Passwords } from './passwords';
import { registerPaste } from './paste/paste';
import { syncWithEditor } from './preview/follow';
import { Previews } from './preview/previews';
import { followRenames } from './renames';
import { restoreResults } from './results';
import { Server } from './server';
import { registerServerKey } from './sharedServer';
import { registerStatus } from './status';
import { registerTasks } from './tasks/commands';
import { registerWalkthrough } from './walkthrough';

let server: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  server = new Server(context);
  const passwords = new Passwords();
  const previews = new Previews(context, server, passwords);
  const batch = new Batch(server, passwords, context.workspaceState);
  const parse = new ParseCommand(server, passwords, previews);
  context.subscriptions.push(
    parse.parsed.event(({ path, result }) => batch.noteParsed(path, result)),
    registerFileCommands(server, previews, parse, batch),
    registerCorrections(server, passwords, previews),
    syncWithEditor(server, previews),
    registerBatchView(batch),
    registerTasks(server, passwords, previews, context),
    registerPaste(server),
    registerStatus(server, batch),
    registerAgents(context, server, passwords),
    registerModelPicker(server),
    registerServerKey(context.secrets),
    registerWalkthrough(context, server),
    restoreResults(server, previews),
    followRenames(server, batch),
  );
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
