import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { name, version } from '../../package.json';
import { launchChromium } from '../chromium';
import { inHome } from '../../server/models/store/home';
import { ensureEditor } from './install';
import { workbench, type Workbench } from './workbench';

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
  'security.workspace.trust.enabled': false,
  'security.workspace.trust.startupPrompt': 'never',
  'files.autoSave': 'off',
  'editor.minimap.enabled': false,
  'workbench.localHistory.enabled': false,
  // The editor would keep searching all processes for open ports, and announce those of the tests' servers.
  'remote.autoForwardPorts': false,
  // With no GPU, each frame of an animation takes the CPU from the work that a test waits for.
  'workbench.reduceMotion': 'on',
  'editor.cursorBlinking': 'solid',
  'workbench.colorTheme': 'Dark Modern',
};
const SERVE =
  '--bind-addr 127.0.0.1:0 --auth none --disable-proxy --disable-getting-started-override --ignore-last-opened';
const WAIT_MS = Number(process.env.EDITOR_WAIT_MS ?? 120_000);

type Settings = Record<string, unknown>;

export interface EditorWindow extends Workbench {
  /** Changes the user's settings. */
  configure: (more: Settings) => void;
}

interface WindowOptions {
  settings?: Settings;
  home?: string;
  script?: string;
  size?: { width: number; height: number };
}

export interface Editor {
  /** A new window on `folder`. `home` is its PAGEFORK_HOME, and `script` runs first in each of its frames. */
  open(folder: string, options?: WindowOptions): Promise<EditorWindow>;
  stop(): Promise<void>;
}

/** Installs the packaged extension, and any others, in a real VS Code with a new profile. */
export async function startEditor(others: readonly string[] = []): Promise<Editor> {
  const [node, entry] = ensureEditor();

  const profile = mkdtempSync(join(tmpdir(), 'pagefork-editor-'));
  const homeLink = join(profile, 'pagefork');
  const write = (path: string, content: string): void => {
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
    PAGEFORK_LINE_READER: process.env.PAGEFORK_LINE_READER,
  };
  const vsix = resolve(`${name}-${process.platform}-${process.arch}-${version}.vsix`);
  execFileSync(node, [...args, ...[vsix, ...others].flatMap((path) => ['--install-extension', path])], {
    cwd: profile,
    env,
  });

  const server = spawn(node, [...args, ...SERVE.split(' ')], {
    cwd: profile,
    env,
    detached: true,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  let log = '';
  server.stdout.on('data', (text: Buffer) => (log += text.toString()));
  let url: string | undefined;
  while (!(url = /listening on (http:\S+)/.exec(log)?.[1])) {
    if (server.exitCode !== null) throw new Error(`the editor did not start:\n${log}`);
    await sleep(100);
  }
  const browser = await launchChromium();

  return {
    async open(
      folder,
      { settings = {}, home = dirname(inHome('models')), script, size = { width: 1920, height: 1080 } } = {},
    ) {
      // A remote window takes each setting from one of the two, by its scope.
      const configure = (more: Settings): void => {
        for (const scope of ['User', 'Machine'])
          write(`user/${scope}/settings.json`, JSON.stringify({ ...QUIET_SETTINGS, ...settings, ...more }));
      };
      configure({});
      rmSync(homeLink, { force: true });
      symlinkSync(home, homeLink);
      const page = await browser.newPage({
        viewport: size,
        permissions: ['clipboard-read', 'clipboard-write'],
      });
      page.setDefaultTimeout(WAIT_MS);
      if (script) await page.addInitScript(script);
      await page.goto(`${url}?folder=${folder}`, { waitUntil: 'commit' });
      return { ...workbench(page), configure };
    },
    async stop() {
      await browser.close();
      process.kill(-server.pid!);
      await once(server, 'exit');
      rmSync(profile, { recursive: true, maxRetries: 5 });
    },
  };
}
