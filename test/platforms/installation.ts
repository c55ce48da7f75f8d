// A target's package, installed on its emulated system. All of its folders have spaces and Chinese names.
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { armLinux } from '../../scripts/platforms/qemu';
import { outputOf, runToEnd } from '../../scripts/platforms/system';
import { bundleScript, unpackPackage } from '../../scripts/platforms/unpack';
import { windows } from '../../scripts/platforms/wine';
import { inHome } from '../../server/models/store/home';
import { ROOT } from '../support/files';

const SYSTEMS = {
  'win32-x64': ({ documents }) => windows(documents),
  'linux-arm64': ({ root }) => armLinux(root),
  'linux-x64': () => ({ pathOf: (path) => path, node: (args, options) => runToEnd(process.execPath, args, options) }),
};

/** `linux-x64` is the reference, and runs the checkout's own build. */
export async function install(target) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'pagefork-platform-')));
  const [documents, home] = [join(root, 'documents'), join(root, '用户 缓存')];
  for (const folder of [documents, home, inHome('models')]) mkdirSync(folder, { recursive: true });
  symlinkSync(inHome('models'), join(home, 'models'));
  symlinkSync(join(ROOT, '.tools/line-reader'), join(home, '识别 模型'));
  const system = await SYSTEMS[target]({ root, documents });
  const extension = target === 'linux-x64' ? ROOT : unpackPackage(target, join(root, '扩展 程序'));
  const { pathOf } = system;
  const variables = {
    PAGEFORK_HOME: pathOf(home),
    PAGEFORK_LINE_READER: pathOf(join(home, '识别 模型')),
    HF_HUB_OFFLINE: '1',
  };
  const node = (args, { cwd, env } = {}) => system.node(args, { cwd, env: { ...variables, ...env } });
  const script = (name) => pathOf(join(extension, 'dist', name));

  return {
    ...system,
    extension,
    home,
    node,
    script,
    pagefork: (args, options) => node([script('cli.js'), ...args], options),

    /** Returns a new folder with these files. */
    folderWith(files = {}) {
      const folder = mkdtempSync(join(documents, '我的 文档 '));
      for (const [name, content] of Object.entries(files)) {
        mkdirSync(dirname(join(folder, name)), { recursive: true });
        writeFileSync(join(folder, name), content);
      }
      return folder;
    },

    /** Runs a client from guest/ on these paths, and returns what it printed. */
    async client(name, paths, env) {
      const bundle = bundleScript(join(__dirname, 'guest', `${name}.ts`), join(root, `${name}.js`));
      return JSON.parse(await outputOf(node([bundle, extension, ...paths].map(pathOf), { env })));
    },

    remove: () => rmSync(root, { recursive: true, force: true, maxRetries: 5 }),
  };
}
