// The build writes this as dist/cli.js and as dist/inputProcess.js. Each runs the bundle of its name, from cached bytecode.
import { setFlagsFromString } from 'node:v8';
import { requireCached } from './codeCache';

// The V8 of Node.js 20 has no middle tier, and its optimiser would take as much CPU time as a short file's pages do.
// These flags have it wait for hotter code, and inline less. The last spares compiling each pattern twice.
if (process.versions.v8.startsWith('11.3.'))
  setFlagsFromString('--interrupt-budget=1000000 --max-inlined-bytecode-size-cumulative=100 --no-regexp-tier-up');

requireCached(__filename.replace(/\.js$/, '.bundle.js'));
