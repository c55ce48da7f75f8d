import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command } from 'commander';
import { causeOf } from '../server/document/failure';
import { parsePages, reportAccuracy } from './accuracy';
import { labelledPages } from './labelledPages';
import { describeMachine } from './report';
import { reportFootprint, reportSpeed } from './speed';

interface Flags {
  every: number;
  out?: string;
}

const program = new Command('npm run bench --').hook('preAction', () => console.log(describeMachine()));

function overPages(name: string, description: string): Command {
  return program
    .command(name, { isDefault: name === 'accuracy' })
    .description(description)
    .argument('[folder]', 'pages, with their labels in markdown/', 'samples')
    .option('--every <N>', 'take one page in N', Number, 1);
}

overPages('accuracy', 'parse and score the pages, and time each stage (the default)')
  .argument('[options...]', 'more options for pagefork parse')
  .option('--out <DIR>', 'where the outputs go; by default, a new temporary folder')
  .allowUnknownOption()
  .action(async (folder: string, options: string[], { every, out }: Flags) => {
    const pages = labelledPages(folder, every);
    out ??= mkdtempSync(join(tmpdir(), 'pagefork-bench-'));
    await parsePages(pages, out, options);
    await reportAccuracy(pages, out);
  });

overPages('score', "score Markdown that is already written, Pagefork's or another parser's")
  .requiredOption('--out <DIR>', 'holds NAME.md for each page')
  .action((folder: string, { every, out }: Required<Flags>) => reportAccuracy(labelledPages(folder, every), out));

overPages('speed', 'compare the defaults with --precision f32 --decode serial').action(
  (folder: string, { every }: Flags) => reportSpeed(labelledPages(folder, every)),
);

overPages('footprint', 'measure the time until the model is ready, and peak memory').action(
  (folder: string, { every }: Flags) => reportFootprint(labelledPages(folder, every)),
);

program.parseAsync().catch((error: unknown) => {
  console.error(`bench: ${causeOf(error)}`);
  process.exitCode = 1;
});
