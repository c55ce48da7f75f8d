import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ensureChromium } from '../../scripts/editor/install';
import { ensureLineReader } from '../../scripts/testLineReader';
import { inHome } from '../../server/models/store/home';

/** The download is shared with everyday use. Graphs and tiles start empty, so that none from older code is tested. */
export default async function setup() {
  ensureChromium();
  process.env.PAGEFORK_LINE_READER = await ensureLineReader();
  execFileSync(process.execPath, ['dist/cli.js', 'models', 'pull'], { stdio: 'inherit' });
  const home = mkdtempSync(join(tmpdir(), 'pagefork-home-'));
  mkdirSync(inHome('models'), { recursive: true });
  symlinkSync(inHome('models'), join(home, 'models'), 'junction');
  process.env.PAGEFORK_HOME = home;
  return () => rmSync(home, { recursive: true });
}
