import { readFileSync } from 'node:fs';
import type { Plugin } from 'esbuild';

export const RUNTIME_BINARIES = 'node_modules/onnxruntime-node/bin/napi-v6';

/**
 * ONNX Runtime travels inside dist/. As a dependency, its install script would download CUDA libraries on users' machines,
 * and fail the install where it can't.
 */
export const ownRuntime: Plugin = {
  name: 'own-runtime',
  setup(builder) {
    builder.onLoad({ filter: /onnxruntime-node[\\/]dist[\\/]binding\.js$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replace('require(`../bin/napi-v6/', 'require(__dirname + `/onnxruntime/'),
    }));
  },
};
