import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ensureChromium, ensureEditor } from '../../scripts/editor/install';
import { ensureLlamaServer } from '../../scripts/llamaServer';
import { ensureSoftwareGpu } from '../../scripts/softwareGpu';
import { ensureOcrModel } from '../../scripts/testOcrModel';
import { ensureScriptData } from '../../scripts/testScriptData';
import { inHome } from '../../server/models/store/home';

const HOME_PREFIX = join(tmpdir(), 'pagefork-home-');
const isSetUp = () => process.env.PAGEFORK_HOME?.startsWith(HOME_PREFIX);

/** The download is shared with everyday use. Graphs and tiles start empty, so that none from older code is tested. */
export default async function setup() {
  // Two projects name this set-up, and they share one home.
  if (isSetUp()) return;
  // Here, since two test files would install at the same time.
  ensureChromium();
  ensureEditor();
  ensureSoftwareGpu();
  if (process.platform === 'linux') ensureLlamaServer();
  process.env.PAGEFORK_LINE_READER = await ensureOcrModel();
  process.env.PAGEFORK_SCRIPT_DATA = ensureScriptData() ?? '';
  execFileSync(process.execPath, ['dist/cli.js', 'models', 'pull'], { stdio: 'inherit' });
  const home = mkdtempSync(HOME_PREFIX);
  mkdirSync(inHome('models'), { recursive: true });
  symlinkSync(inHome('models'), join(home, 'models'), 'junction');
  process.env.PAGEFORK_HOME = home;
  return () => rmSync(home, { recursive: true });
}
