import { dirname } from 'node:path';
import { Command } from 'commander';
import { cardNamed, describeCard } from '../api/modelCards';
import { DEFAULT_MODEL } from '../api/options';
import type { Monitor } from '../api/progress';
import { english } from '../api/labels';
import { SCRIPTS, type Script } from '../core/scripts';
import { entryOf } from '../models/ocr/scripts/catalogue';
import { chooseDataFolder, findData } from '../models/ocr/scripts/data';
import { totalBytes, type ModelEntry } from '../models/store/catalogue';
import { entryNamed, findWhole, knownNames, obtainModel, pullModel, removeModel } from '../models/store/store';
import { askForLicence } from './licence';
import type { Terminal } from './terminal';

export function modelsCommand(terminal: Terminal, signal: AbortSignal): Command {
  const monitor: Monitor = { signal, report: (step) => terminal.progress({ step }) };
  const models = new Command('models').description('list, download and remove models');

  models
    .command('list')
    .description('show each model: where it is, what it needs and what it can do')
    .action(async () => {
      for (const name of knownNames()) console.log((await columnsOf(await entryNamed(name))).join('\t'));
      for (const script of SCRIPTS) {
        const [name, size, licence] = await columnsOf(entryOf(script));
        const found = await findData(script, { folder: chooseDataFolder(undefined), languages: undefined });
        console.log([name, size, licence, found.length > 0 ? dirname(found[0]) : 'not downloaded'].join('\t'));
      }
    });

  models
    .command('pull')
    .description('download a model ahead of its first use')
    .argument('[name]', 'a name from the list', DEFAULT_MODEL)
    .option('--offline', 'make no connection; only check what is here')
    .option('--accept-licence', "say yes to the model's terms, where no terminal can ask", false)
    .action(async (name: string, { offline, acceptLicence }: { offline?: boolean; acceptLicence: boolean }) => {
      const script = scriptNamed(name);
      if (script) {
        const { pullData } = await import('../models/ocr/scripts/pull');
        return terminal.say(`${name} is in ${dirname(await pullData(script, { offline }, monitor))}`);
      }
      const card = cardNamed(name);
      if (card && !offline) await askForLicence(card, acceptLicence, terminal, signal);
      await (card ? obtainModel(name, { offline }, monitor) : pullModel(await entryNamed(name), { offline }, monitor));
      terminal.say(`${name} is in ${await whereIs(await entryNamed(name))}`);
    });

  models
    .command('remove')
    .description('delete a model, its graphs and its encoded tiles')
    .argument('[name]', 'a name from the list', DEFAULT_MODEL)
    .action(async (name: string) => {
      const script = scriptNamed(name);
      const entry = script ? entryOf(script) : await entryNamed(name);
      terminal.say((await removeModel(entry, monitor)) ? `Removed ${name}` : `Pagefork holds no copy of ${name}`);
      const shared = await whereIs(entry);
      if (shared) terminal.say(`The copy in the Hugging Face cache is left alone: ${shared}`);
    });

  return models;
}

/** A script's data goes by its name in the list, or by the script's own. */
function scriptNamed(name: string): Script | undefined {
  return SCRIPTS.find((script) =>
    [script, entryOf(script).name].some((one) => one.toLowerCase() === name.toLowerCase()),
  );
}

async function columnsOf(entry: ModelEntry): Promise<string[]> {
  const card = cardNamed(entry.name);
  const facts = card && describeCard(card, english);
  const size = facts && entry.files.length === 0 ? facts.size : `${Math.floor(totalBytes(entry.files) / 1e6)} MB`;
  const more = facts ? [facts.scripts, facts.pageLimit, facts.memory, facts.abilities, facts.caveat] : [];
  return [entry.name, size, entry.licence, (await whereIs(entry)) ?? 'not downloaded', ...more.filter(Boolean)];
}

async function whereIs(entry: ModelEntry): Promise<string | undefined> {
  const paths = await findWhole(entry);
  return paths && [...new Set(Object.entries(paths).map(([name, path]) => path.slice(0, -name.length - 1)))].join(', ');
}
