// Writes the default model for llama.cpp into the folder that is given, and downloads it first if need be.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { DEFAULT_MODEL } from '../../server/api/options';
import { UNMONITORED } from '../../server/api/progress';
import { obtainModel } from '../../server/models/store/store';
import { convertGranite } from './granite';

const [folder = '.'] = process.argv.slice(2);
mkdirSync(folder, { recursive: true });
void obtainModel(DEFAULT_MODEL, {}, UNMONITORED).then((paths) =>
  convertGranite(paths, { model: join(folder, 'model.gguf'), projector: join(folder, 'mmproj.gguf') }),
);
