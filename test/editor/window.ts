// A window takes longer to open than most tests take to run, so the tests share one, which is emptied after each.
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { mapValues } from 'es-toolkit';
import { afterAll, beforeAll, expect, onTestFinished, vi } from 'vitest';
import { startEditor } from '../../scripts/editor/start';
import { run } from '../support/cli';
import { filesIn, folderWith, ROOT } from '../support/files';
import { packageCaller } from './caller';

const WAIT = { timeout: Number(process.env.EDITOR_WAIT_MS ?? 90_000), interval: 50 };
/** A window takes far longer to start than anything that is done in it. */
const START = { ...WAIT, timeout: 4 * WAIT.timeout };
const USUAL = { 'pagefork.effort': 'fast', 'workbench.colorTheme': 'Dark Modern' };
/** Lists the backups of unsaved files, which the editor keeps in the browser. */
const BACKUPS = `new Promise((resolve) => {
  indexedDB.open('vscode-web-db').onsuccess = ({ target: { result: base } }) => {
    const keys = base.transaction('vscode-userdata-store').objectStore('vscode-userdata-store').getAllKeys();
    keys.onsuccess = () => resolve(keys.result.filter((key) => key.includes('/Backups/')));
    base.close();
  };
})`;
export const SIZE = { width: 1280, height: 720 };

export const soon = (value) => expect.poll(value, WAIT);

let editor, root, shared;
beforeAll(async () => {
  // `npm run package` would also build, and so rewrite dist/ under the other tests.
  const [caller] = await Promise.all([packageCaller(), run('npx', ['tsx', 'scripts/package.ts'], { cwd: ROOT })]);
  editor = await startEditor([caller]);
  rmSync(dirname(caller), { recursive: true });
  root = realpathSync(mkdtempSync(join(tmpdir(), 'pagefork-windows-')));
});
afterAll(async () => {
  await editor?.stop();
  if (root) rmSync(root, { recursive: true, force: true });
});

async function open(files, options) {
  const folder = join(mkdtempSync(join(root, 'window-')), 'notes');
  const inCalls = (name) => join(`${folder}.calls`, name);
  mkdirSync(inCalls(''));
  cpSync(folderWith(files), folder, { recursive: true });
  const window = await editor.open(folder, { ...options, settings: { ...USUAL, ...options?.settings }, size: SIZE });
  /** Runs a command as another extension would, and returns its result. */
  async function execute(...call) {
    writeFileSync(inCalls('call.new'), JSON.stringify(call));
    renameSync(inCalls('call.new'), inCalls('call'));
    await vi.waitUntil(() => existsSync(inCalls('reply')), WAIT);
    const { value, fault } = JSON.parse(readFileSync(inCalls('reply'), 'utf8'));
    rmSync(inCalls('reply'));
    if (fault) throw new Error(fault);
    return value;
  }
  const started = () =>
    vi.waitUntil(() => existsSync(inCalls('host')) && readFileSync(inCalls('host')).length > 0, START);
  // A window that is left open would slow all later ones.
  await started().catch((error) => window.page.close().then(() => Promise.reject(error)));
  async function reload() {
    // A backup that outlived its save would come back as unsaved text, which could then not be saved.
    await soon(() => window.page.evaluate(BACKUPS)).toEqual([]);
    const old = readFileSync(inCalls('host'), 'utf8');
    await execute('reload');
    await vi.waitUntil(() => ![old, ''].includes(readFileSync(inCalls('host'), 'utf8')), START);
  }
  const read = (name) => (filesIn(folder).includes(name) ? readFileSync(join(folder, name), 'utf8') : '');
  const regions = (stem) => JSON.parse(read(`${stem}.pagefork.json`)).pages.flatMap((page) => page.regions);
  const atRest = () => window.preview.getByRole('button', { name: 'Cancel' }).waitFor({ state: 'hidden' });
  const showText = () => window.preview.getByLabel('Show the rendered Markdown').click();
  async function press(...keys) {
    for (const key of keys) await window.page.keyboard.press(key);
  }
  return { folder, execute, reload, read, regions, atRest, showText, press, ...window };
}

async function closeShared() {
  await shared?.page.close();
  shared = undefined;
}

/**
 * Gives a window on a folder with these files. With `home`, the window is a new one, as at first use.
 * VS Code holds a closed file for some minutes, so a source that a test parses afresh needs a name of its own.
 */
export async function windowOn(files, { settings = {}, home } = {}) {
  if (home) await closeShared();
  const window = home ? await open(files, { settings, home }) : (shared ??= await open({}));
  onTestFinished(async ({ task }) => {
    const hasFailed = task.result.state === 'fail';
    if (hasFailed) await window.screenshot(`failed-${task.name.replace(/\W+/g, '-').slice(0, 20)}`);
    if (home) return window.page.close();
    if (hasFailed) return closeShared();
    await window.execute('reset');
    await window.execute(
      'configure',
      mapValues(settings, (_, key) => USUAL[key] ?? null),
    );
    for (const name of readdirSync(window.folder)) rmSync(join(window.folder, name), { recursive: true });
  });
  if (home) return window;
  cpSync(folderWith(files), window.folder, { recursive: true });
  await window.execute('configure', settings);
  await window.execute('workbench.files.action.refreshFilesExplorer');
  return window;
}

/** Corners are on 0..1 of the first page. */
export async function dragOnPage({ page, preview }, from, to) {
  const { x, y, width, height } = await preview.locator('.sheet').first().boundingBox();
  await page.mouse.move(x + from[0] * width, y + from[1] * height);
  await page.mouse.down();
  await page.mouse.move(x + to[0] * width, y + to[1] * height, { steps: 5 });
  await page.mouse.up();
}
