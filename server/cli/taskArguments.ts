import { extname } from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import { parseFieldNames } from '../api/fieldNames';
import type { Box } from '../core/geometry';
import { DEFAULT_OPTIONS, type ParseOptions } from '../api/options';
import { parsePageRanges } from '../api/pageRanges';
import type { Task, TaskFormat } from '../api/taskResult';
import { choice, withModelOptions, withAnalysisOptions } from './parseArguments';

export interface TaskCall {
  task: Task;
  inputs: string[];
  out?: string;
  /** Without it, the task's usual one. */
  format?: TaskFormat;
  overwrite: boolean;
  options: ParseOptions;
}

type Flags = Partial<ParseOptions> & Pick<TaskCall, 'out' | 'format' | 'overwrite'> & { offline: boolean };

export function taskCommands(run: (call: TaskCall) => Promise<void>): Command[] {
  const effort = (): Option => choice('effort', 'fast never uses the page model', ['balanced', 'fast', 'thorough']);

  /** `taskOf` gets the value of the task's own option. */
  function command<Value>(
    [name, description]: [string, string],
    formats: TaskFormat[],
    own: Option | undefined,
    taskOf: (value: Value) => Task,
  ): Command {
    const made = new Command(name).description(description).argument('<file or folder...>');
    (own ? made.addOption(own) : made)
      .option('--out <FILE>', 'write this file, in place of standard output')
      .addOption(new Option('--format <NAME>', "by default, that of --out's extension").choices(formats))
      .option('--pages <LIST>', 'such as 2,5-7', parsePageRanges)
      .option('--password <TEXT>', 'for an encrypted PDF')
      .option('--overwrite', 'replace the file that --out names', false);
    return withAnalysisOptions(withModelOptions(made)).action(
      (inputs: string[], flags: Flags & Record<string, unknown>) => {
        const { out, format, overwrite, offline, [own?.attributeName() ?? '']: value, ...options } = flags;
        return run({
          task: taskOf(value as Value),
          inputs,
          out,
          format: format ?? formats.find((known) => `.${known}` === extname(out ?? '').toLowerCase()),
          overwrite,
          options: { ...DEFAULT_OPTIONS, ...options, hub: { offline } },
        });
      },
    );
  }

  const required = (flags: string, description: string): Option =>
    new Option(flags, description).makeOptionMandatory().argParser(parseWords);
  const names = required('--fields <LIST>', 'such as "Date, Total|Amount due"').argParser(
    (list, earlier: string[] = []) => [...earlier, ...parseFieldNames(list)],
  );
  const box = new Option('--box <L,T,R,B>', 'where the chart is, on 0..1 of the page').argParser(parseBox);
  return [
    command(['spot', 'list the lines of text, with their boxes'], ['json'], undefined, () => ({
      task: 'spot',
    })).addOption(effort()),
    command(['fields', 'extract named fields, from one file or a folder'], ['json', 'csv'], names, (own: string[]) => ({
      task: 'fields',
      names: own,
    }))
      .alias('extract')
      .addOption(effort()),
    command(['chart', 'turn charts into tables, and flowcharts into Mermaid'], ['md', 'json'], box, (own?: Box) => ({
      task: 'chart',
      box: own,
    })),
    command(
      ['translate', 'translate pages'],
      ['md', 'json'],
      required('--to <LANGUAGE>', 'such as English'),
      (language: string) => ({
        task: 'translate',
        language,
      }),
    ),
    command(
      ['ask', 'answer a question about several pages or images'],
      ['md', 'json'],
      required('--question <TEXT>', 'what to ask'),
      (question: string) => ({ task: 'ask', question }),
    ),
  ];
}

function parseWords(text: string): string {
  if (text.trim() === '') throw new InvalidArgumentError('It is empty.');
  return text.trim();
}

function parseBox(text: string): Box {
  const [left, top, right, bottom, ...more] = text.split(',').map(parseFloat);
  if (more.length > 0 || !(left >= 0 && top >= 0 && left < right && top < bottom && right <= 1 && bottom <= 1))
    throw new InvalidArgumentError('Give left, top, right and bottom on 0..1, such as 0.1,0.2,0.9,0.6.');
  return [left, top, right, bottom];
}
