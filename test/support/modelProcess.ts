import { buildSync } from 'esbuild';
import { ROOT } from './files';

/** The script of a model process that reads nothing. `tiles` is code that gets the `input` of `open`, and counts its tiles. */
export function fakeModelProcess(tiles) {
  const contents = `
    import { serve } from './server/workers/serve';
    const read = async ({ boxes = [] }) => ({
      raw: '', seconds: 0, tokens: 0, passes: 0, branches: 0, drafters: {},
      blocks: boxes.map((box) => ({ ...box, text: '', flags: [] })),
    });
    const load = async () => ({ device: 'cpu', notes: [] });
    const open = async (input) => ({ tiles: ${tiles}, seconds: {} });
    serve({ load, open, read, readBoxes: read, close: async () => {} }, { isConcurrent: true });`;
  const built = buildSync({ stdin: { contents, resolveDir: ROOT }, bundle: true, platform: 'node', write: false });
  return built.outputFiles[0].text;
}
