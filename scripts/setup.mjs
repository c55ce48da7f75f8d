// Installs what is missing, and builds. It is plain JavaScript because it runs before anything is installed.
import { spawnSync } from 'node:child_process';
import { existsSync, rmSync, statSync, writeFileSync } from 'node:fs';
import process from 'node:process';

const INSTALLED = 'node_modules/.package-lock.json';
const NOT_PACKED = 'dist/onnxruntime/.npmignore';

/**
 * Its output goes to standard error, which leaves standard output to the command that follows.
 * @param {string} command
 * @returns {void}
 */
function run(command) {
  const env = { ...process.env, ONNXRUNTIME_NODE_INSTALL: 'skip' };
  const { status } = spawnSync(command, { shell: true, stdio: ['ignore', 2, 2], env });
  if (status !== 0) process.exit(status ?? 1);
}

// Before version 11, `npm pack` runs `prepare` even with --ignore-scripts.
if (process.env.npm_command === 'pack' && process.env.npm_config_ignore_scripts === 'true') process.exit();

// As `prepare`, it follows npm's own install. That leaves the build tools out only in a global install from git.
const isInstalled =
  process.env.npm_lifecycle_event === 'prepare'
    ? existsSync('node_modules/tsx')
    : existsSync(INSTALLED) && statSync(INSTALLED).mtimeMs >= statSync('package-lock.json').mtimeMs;
if (!isInstalled) run('npm ci --global=false --include=dev --ignore-scripts');
run('npm run --global=false --silent build');

// A global install is for this machine alone, and compressing the other platforms' ONNX Runtime would double its time.
if (process.env.npm_config_global === 'true')
  writeFileSync(NOT_PACKED, `/*/*\n!/${process.platform}/${process.arch}\n`);
else rmSync(NOT_PACKED, { force: true });
