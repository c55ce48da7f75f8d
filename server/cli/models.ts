import { dirname } from 'node:path';
import { Command } from 'commander';
import { DEFAULT_MODEL } from '../document/options';
import type { Watch } from '../document/progress';
import { CATALOGUE, totalBytes, type ModelEntry } from '../models/store/catalogue';
import { entryNamed, findFiles, pullModel, removeModel } from '../models/store/store';
import type { Terminal } from './terminal';

export function modelsCommand(terminal: Terminal, signal: AbortSignal): Command {
  const watch: Watch = { signal, report: (step) => terminal.progress({ step }) };
  const models = new Command('models').description('list, download and remove models');

  models
    .command('list')
    .description('show each model, and where it is')
    .action(async () => {
      for (const entry of CATALOGUE) {
        const size = `${Math.floor(totalBytes(entry.files) / 1e6)} MB`;
        console.log([entry.name, size, entry.licence, (await whereIs(entry)) ?? 'not downloaded'].join('\t'));
      }
    });

  models
    .command('pull')
    .description('download a model ahead of its first use')
    .argument('[name]', 'a name from the list', DEFAULT_MODEL)
    .option('--offline', 'make no connection; only check what is here')
    .action(async (name: string, { offline }: { offline?: boolean }) => {
      const entry = entryNamed(name);
      await pullModel(entry, { offline }, watch);
      terminal.say(`${name} is in ${await whereIs(entry)}`);
    });

  models
    .command('remove')
    .description('delete a model, its graphs and its encoded tiles')
    .argument('[name]', 'a name from the list', DEFAULT_MODEL)
    .action(async (name: string) => {
      const entry = entryNamed(name);
      terminal.say((await removeModel(entry, watch)) ? `Removed ${name}` : `Pagefork holds no copy of ${name}`);
      const shared = await whereIs(entry);
      if (shared) terminal.say(`The copy in the Hugging Face cache is left alone: ${shared}`);
    });

  return models;
}

async function whereIs(entry: ModelEntry): Promise<string | undefined> {
  const paths = Object.values(await findFiles(entry));
  return paths.length === entry.files.length ? [...new Set(paths.map((path) => dirname(path)))].join(', ') : undefined;
}
