import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { vi } from 'vitest';
import { name, version } from '../../package.json';
import { launchChromium } from '../../scripts/chromium';
import { ensureEditor } from '../../scripts/editorTools';
import { run } from '../support/cli';
import { ROOT } from '../support/files';

const QUIET_SETTINGS = {
  'telemetry.telemetryLevel': 'off',
  'update.mode': 'none',
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.enableExperiments': false,
  'chat.disableAIFeatures': true,
  'extensions.ignoreRecommendations': true,
  'extensions.autoUpdate': false,
  'extensions.autoCheckUpdates': false,
  'json.schemaDownload.enable': false,
  'git.enabled': false,
};
const SERVE =
  '--bind-addr 127.0.0.1:0 --auth none --disable-proxy --disable-workspace-trust --disable-getting-started-override --ignore-last-opened';
const WAIT_MS = 180_000;

/** Packages the extension, and installs it in a real VS Code with a new profile. */
export async function startEditor() {
  const [node, entry] = ensureEditor();
  await run('npm', ['run', 'package'], { cwd: ROOT });

  const profile = mkdtempSync(join(tmpdir(), 'pagefork-editor-'));
  const homeLink = join(profile, 'pagefork');
  const write = (path, content) => {
    mkdirSync(dirname(join(profile, path)), { recursive: true });
    writeFileSync(join(profile, path), content);
  };
  write('config.yaml', 'auth: none\n');
  const args = [
    entry,
    ...'--config config.yaml --user-data-dir user --extensions-dir extensions --disable-telemetry --disable-update-check'.split(
      ' ',
    ),
  ];
  const env = {
    PATH: `${dirname(node)}:${process.env.PATH}`,
    HOME: profile,
    EXTENSIONS_GALLERY: '{}',
    PAGEFORK_HOME: homeLink,
  };
  const vsix = join(ROOT, `${name}-${process.platform}-${process.arch}-${version}.vsix`);
  await run(node, [...args, '--install-extension', vsix], { cwd: profile, env });

  const server = spawn(node, [...args, ...SERVE.split(' ')], {
    cwd: profile,
    env,
    detached: true,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  let log = '';
  server.stdout.on('data', (text) => (log += text));
  const [, url] = await vi.waitUntil(() => /listening on (http:\S+)/.exec(log), WAIT_MS);
  const browser = await launchChromium();

  return {
    /** A new window on `folder`. */
    async open(folder, { settings = {}, home = process.env.PAGEFORK_HOME } = {}) {
      // A remote window takes each setting from one of the two, by its scope.
      for (const scope of ['User', 'Machine'])
        write(`user/${scope}/settings.json`, JSON.stringify({ ...QUIET_SETTINGS, ...settings }));
      rmSync(homeLink, { force: true });
      symlinkSync(home, homeLink);
      const page = await browser.newPage({ viewport: { width: 1500, height: 950 } });
      page.setDefaultTimeout(WAIT_MS);
      await page.goto(`${url}?folder=${folder}`);
      return workbench(page);
    },
    async stop() {
      await browser.close();
      process.kill(-server.pid);
      await once(server, 'exit');
      rmSync(profile, { recursive: true, maxRetries: 5 });
    },
  };
}

function workbench(page) {
  return {
    page,
    file: (name) => page.locator('.explorer-folders-view').getByRole('treeitem', { name, exact: true }),
    tab: (name) => page.locator(`.tab[data-resource-name="${name}"]`),
    notification: (hasText) => page.locator('.notification-list-item', { hasText }),
    preview: page.frameLocator('iframe.webview.ready[src*="pagefork"]').frameLocator('#active-frame'),
    screenshot: (name) => page.screenshot({ path: join(ROOT, 'screenshots', `${name}.png`) }),
    /** The Explorer shows before an extension's menu items do, so the menu is opened until it has the item. */
    async choose(target, name) {
      const item = page.getByRole('menuitem', { name });
      await target.waitFor();
      await vi.waitFor(async () => {
        await page.keyboard.press('Escape');
        await target.click({ button: 'right' });
        await item.click({ delay: 150, timeout: 3000 });
      }, WAIT_MS);
    },
  };
}
