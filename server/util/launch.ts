// The build writes this as dist/cli.js and as dist/inputProcess.js. Each runs the bundle of its name, from cached bytecode.
import { requireCached } from './codeCache';

requireCached(__filename.replace(/\.js$/, '.bundle.js'));
