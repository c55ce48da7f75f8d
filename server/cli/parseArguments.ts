import { Command, InvalidArgumentError, Option } from 'commander';
import { parseLanguages } from '../api/languages';
import {
  DEFAULT_LINE_READER,
  DEFAULT_OPTIONS,
  DRAFTER_NAMES,
  type ModelOptions,
  type ParseOptions,
} from '../api/options';
import { parsePageRanges } from '../api/pageRanges';

const FORMATS = ['md', 'json', 'raw'] as const;

export interface ParseCall {
  inputs: string[];
  out?: string;
  format: (typeof FORMATS)[number];
  overwrite: boolean;
  options: ParseOptions;
}

type Flags = Omit<ParseCall, 'inputs' | 'options'> & Omit<ParseOptions, 'hub'> & { offline: boolean };

const MAX_THREADS = 1024;
const MAX_REQUESTS = 64;

export function parseCommand(run: (call: ParseCall) => Promise<void>): Command {
  const command = new Command('parse')
    .description('turn PDFs and images into Markdown')
    .argument('<file or folder...>', '- is standard input')
    .option('--out <DIR>', 'write files here; without it, one file goes to standard output')
    .addOption(choice('format', 'what to print', FORMATS))
    .option('--pages <LIST>', 'such as 2,5-7; with --out, the other pages of a result stay', parsePageRanges)
    .option('--password <TEXT>', 'for an encrypted PDF')
    .option('--overwrite', 'replace outputs that were edited by hand', false);
  return withReadingOptions(command).action(
    (inputs: string[], { out, format, overwrite, offline, ...options }: Flags) => {
      // At the default effort, the model might read nothing.
      const effort =
        format === 'raw' && command.getOptionValueSource('effort') === 'default' ? 'thorough' : options.effort;
      return run({ inputs, out, format, overwrite, options: { ...options, effort, hub: { offline } } });
    },
  );
}

export function mcpCommand(run: (options: ParseOptions) => Promise<void>): Command {
  return withReadingOptions(new Command('mcp').description('serve agents over standard input and output')).action(
    ({ offline, ...options }: Omit<Flags, keyof ParseCall>) => run({ ...options, hub: { offline } }),
  );
}

export function doctorCommand(run: (options: ModelOptions) => Promise<void>): Command {
  return withModelOptions(
    new Command('doctor').description('show the device and the kernels in use, and time them'),
  ).action(({ offline, ...options }: Omit<ModelOptions, 'hub'> & { offline: boolean }) =>
    run({ ...options, hub: { offline } }),
  );
}

export function withModelOptions(command: Command): Command {
  const defaults = DEFAULT_OPTIONS;
  return command
    .option('--model <NAME|DIR>', 'a model, or a folder that holds one', defaults.model)
    .option('--offline', 'make no connection', false)
    .addOption(choice('device', 'where the model runs', ['auto', 'cpu', 'gpu']))
    .addOption(choice('precision', 'auto is int8 on a CPU, and f16 on a GPU', ['auto', 'f32']))
    .addOption(
      new Option('--threads <N>', 'for the models')
        .default(defaults.threads, 'one for each core')
        .argParser(countUpTo(MAX_THREADS)),
    )
    .addOption(
      new Option(
        '--server <URL>',
        'send pages to this OpenAI-compatible server; its key goes in PAGEFORK_SERVER_KEY',
      ).default(defaults.server, 'none'),
    )
    .option('--server-concurrency <N>', 'requests to it at once', countUpTo(MAX_REQUESTS), defaults.serverConcurrency);
}

export function withAnalysisOptions(command: Command): Command {
  return command
    .addOption(choice('ocr', "always ignores a PDF's own text", ['auto', 'always']))
    .addOption(
      new Option('--line-reader <NAME|DIR|none>', 'a second reader for scans and pictures').default(
        DEFAULT_OPTIONS.lineReader,
        `PAGEFORK_LINE_READER, or ${DEFAULT_LINE_READER}`,
      ),
    )
    .option(
      '--language <LIST>',
      'of scans and pictures, such as ru or Korean,Thai',
      checkedLanguages,
      DEFAULT_OPTIONS.language,
    )
    .addOption(
      new Option('--script-data <DIR>', "Tesseract's data, for scripts such as Cyrillic").default(
        DEFAULT_OPTIONS.scriptData,
        "PAGEFORK_SCRIPT_DATA, the system's, or a download",
      ),
    );
}

function withReadingOptions(command: Command): Command {
  const defaults = DEFAULT_OPTIONS;
  return withAnalysisOptions(withModelOptions(command))
    .addOption(
      choice('effort', 'what the model reads: what needs it, nothing, or everything', ['balanced', 'fast', 'thorough']),
    )
    .option('--keep-furniture', 'keep running headers, footers and page numbers', defaults.keepFurniture)
    .option('--page-markers', 'mark where each page starts, with its printed number', defaults.pageMarkers)
    .addOption(choice('tables', 'auto gives pipes, or HTML where cells span', ['auto', 'html']))
    .option('--csv', 'where outputs are written, save each table as a CSV file too', defaults.csv)
    .addOption(choice('figures', 'whether --out gets figures as images', ['files', 'none']))
    .addOption(
      choice('figure-text', 'the lettering inside a figure: a quotation under it, or left out', ['quote', 'none']),
    )
    .addOption(choice('flags', 'inline also puts each doubt in the Markdown, as a comment', ['separate', 'inline']))
    .option('--front-matter', 'start with the title, the source and the pages read, as YAML', defaults.frontMatter)
    .option('--no-cache', 'reuse no earlier result or page, and store no encoded tiles')
    .addOption(
      choice('decode', 'auto is forked where that pays', ['auto', 'serial', 'speculative', 'forked', 'hierarchical']),
    )
    .option(
      '--tolerance <SHARE>',
      "take a draft that has this share of the best token's probability",
      parseShare,
      defaults.tolerance,
    )
    .option(
      '--diffusion-threshold <SHARE>',
      'MinerU-Diffusion takes every token that is likelier than this in one pass',
      parseShare,
      defaults.diffusionThreshold,
    )
    .addOption(
      new Option('--drafters <LIST>', 'what proposes tokens')
        .default(defaults.drafters, defaults.drafters.join())
        .argParser(parseDrafters),
    );
}

/** The first of `values` is the default. */
export function choice(name: string, description: string, values: readonly string[]): Option {
  return new Option(`--${name} <${values.join('|')}>`, description)
    .default(values[0])
    .argParser((value) => checked(value, values));
}

function checked<T extends string>(value: string, values: readonly T[]): T {
  const known = values.find((candidate) => candidate === value);
  if (!known) throw new InvalidArgumentError(`Choose from: ${values.join(', ')}.`);
  return known;
}

function checkedLanguages(list: string): string {
  parseLanguages(list);
  return list;
}

function parseDrafters(list: string): ParseOptions['drafters'] {
  return list.split(',').map((name) => checked(name.trim(), DRAFTER_NAMES));
}

function parseShare(value: string): number {
  if (!(Number(value) > 0 && Number(value) <= 1)) throw new InvalidArgumentError('Give a number above 0, up to 1.');
  return Number(value);
}

function countUpTo(most: number): (value: string) => number {
  return (value) => {
    if (!/^[1-9]\d*$/.test(value) || Number(value) > most)
      throw new InvalidArgumentError(`Give a whole number from 1 to ${most}.`);
    return Number(value);
  };
}
