import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createVSIX } from '@vscode/vsce';

const MAIN = `
  const vscode = require('vscode');
  exports.activate = () => vscode.commands.registerCommand('caller.call', async () => {
    const inFolder = (name) => vscode.Uri.joinPath(vscode.workspace.workspaceFolders[0].uri, name);
    const input = JSON.parse(await vscode.workspace.fs.readFile(inFolder('call.json')));
    const { content } = await vscode.lm.invokeTool('pagefork_parseDocument', { input });
    await vscode.workspace.fs.writeFile(inFolder('reply.json'), Buffer.from(JSON.stringify(content.map(({ value }) => value))));
  });`;

/** A VSIX that stands in for an agent. Its command calls Pagefork's tool with call.json, and writes reply.json. */
export async function packageCaller() {
  const cwd = mkdtempSync(join(tmpdir(), 'pagefork-caller-'));
  const manifest = {
    name: 'caller',
    publisher: 'test',
    version: '1.0.0',
    engines: { vscode: '^1.101.0' },
    main: 'main.js',
    files: ['main.js'],
    activationEvents: [],
    contributes: { commands: [{ command: 'caller.call', title: 'Call the Tool' }] },
  };
  writeFileSync(join(cwd, 'package.json'), JSON.stringify(manifest));
  writeFileSync(join(cwd, 'main.js'), MAIN);
  const packagePath = join(cwd, 'caller.vsix');
  await createVSIX({ cwd, packagePath, dependencies: false, allowMissingRepository: true, skipLicense: true });
  return packagePath;
}
