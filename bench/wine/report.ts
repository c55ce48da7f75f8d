import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'esbuild';
import { ownRuntime } from '../../scripts/ownRuntime';
import { outputOf } from '../../scripts/platforms/system';
import { unpackPackage } from '../../scripts/platforms/unpack';
import { windows } from '../../scripts/platforms/wine';
import { DEFAULT_MODEL } from '../../server/api/options';
import { UNMONITORED } from '../../server/api/progress';
import { MODEL_SOURCES_HASH } from '../../server/models/store/sourcesHash';
import { obtainModel } from '../../server/models/store/store';

/** Compares the Windows package's native kernels with ONNX Runtime's. Without `levels`, it takes this CPU's best. */
export async function reportWine(levels: string[]): Promise<void> {
  const weights = (await obtainModel(DEFAULT_MODEL, {}, UNMONITORED))['model.safetensors'];
  const scratch = mkdtempSync(join(tmpdir(), 'pagefork-bench-'));
  try {
    const { node, pathOf } = await windows(scratch);
    const outfile = join(unpackPackage('win32-x64', scratch), 'dist', 'tile.js');
    await build({
      entryPoints: [join(__dirname, 'tile.ts')],
      outfile,
      bundle: true,
      platform: 'node',
      define: { 'process.env.PAGEFORK_MODEL_SOURCES_HASH': JSON.stringify(MODEL_SOURCES_HASH) },
      plugins: [ownRuntime],
      logLevel: 'warning',
    });
    const env = { PAGEFORK_HOME: pathOf(scratch) };
    process.stdout.write(await outputOf(node([...[outfile, weights, scratch].map(pathOf), ...levels], { env })));
  } finally {
    rmSync(scratch, { recursive: true });
  }
}
