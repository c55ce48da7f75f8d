import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createVSIX } from '@vscode/vsce';

const MAIN = `
  const fs = require('fs');
  const vscode = require('vscode');
  const run = vscode.commands.executeCommand;
  const own = {
    invokeTool: async (input) => (await vscode.lm.invokeTool('pagefork_parseDocument', { input })).content.map(({ value }) => value),
    async configure(settings) {
      for (const [key, value] of Object.entries(settings)) await vscode.workspace.getConfiguration().update(key, value ?? undefined, true);
    },
    setting: (key) => vscode.workspace.getConfiguration().get(key),
    problems: (path) => vscode.languages.getDiagnostics(vscode.Uri.file(path)).map(({ severity }) => vscode.DiagnosticSeverity[severity]),
    // The window ends before this command would return.
    reload: () => void setTimeout(run, 0, 'workbench.action.reloadWindow'),
    open: (path) => vscode.window.showTextDocument(vscode.Uri.file(path), { preview: false }).then(() => {}),
    async reset() {
      await run('pagefork.cancel');
      await run('pagefork.clearBatch');
      for (const document of vscode.workspace.textDocuments.filter(({ isDirty }) => isDirty)) {
        await vscode.window.showTextDocument(document);
        await run('workbench.action.revertAndCloseActiveEditor');
      }
      for (const name of ['workbench.action.closeAllGroups', 'notifications.clearAll']) await run(name);
    },
  };
  exports.activate = () => {
    const stem = vscode.workspace.workspaceFolders[0].uri.fsPath + '.calls/';
    // After a reload, the host of the old window may still be running.
    fs.writeFileSync(stem + 'host', String(process.pid));
    setInterval(async () => {
      if (!fs.existsSync(stem + 'call') || fs.readFileSync(stem + 'host', 'utf8') !== String(process.pid)) return;
      const [name, ...args] = JSON.parse(fs.readFileSync(stem + 'call', 'utf8'));
      fs.rmSync(stem + 'call');
      const reply = await Promise.resolve(own[name] ? own[name](...args) : run(name, ...args)).then(
        (value) => ({ value }),
        ({ message }) => ({ fault: message }),
      );
      fs.writeFileSync(stem + 'reply.new', JSON.stringify(reply));
      fs.renameSync(stem + 'reply.new', stem + 'reply');
    }, 25);
  };`;

/** A VSIX that stands in for another extension. It runs the command that a test leaves in a file beside the workspace. */
export async function packageCaller() {
  const cwd = mkdtempSync(join(tmpdir(), 'pagefork-caller-'));
  const manifest = {
    name: 'caller',
    publisher: 'test',
    version: '1.0.0',
    engines: { vscode: '^1.101.0' },
    main: 'main.js',
    files: ['main.js'],
    activationEvents: ['onStartupFinished'],
    capabilities: { untrustedWorkspaces: { supported: true } },
  };
  writeFileSync(join(cwd, 'package.json'), JSON.stringify(manifest));
  writeFileSync(join(cwd, 'main.js'), MAIN);
  const packagePath = join(cwd, 'caller.vsix');
  await createVSIX({ cwd, packagePath, dependencies: false, allowMissingRepository: true, skipLicense: true });
  return packagePath;
}
