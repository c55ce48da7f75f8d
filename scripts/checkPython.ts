// Runs ruff or mypy, and installs them first. usage: checkPython.ts TOOL ARGUMENTS...
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { ensurePython } from './python';

const python = ensurePython('python-checks', join(__dirname, 'python-checks.txt'));
process.exitCode = spawnSync(python, ['-m', ...process.argv.slice(2)], { stdio: 'inherit' }).status ?? 1;
