import { extname } from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import { DEFAULT_CHAT, type ChatOptions } from '../api/chat';
import { parseFieldNames } from '../api/fieldNames';
import type { PageBox } from '../core/geometry';
import { DEFAULT_OPTIONS, type ParseOptions } from '../api/options';
import { parsePageRanges } from '../api/pageRanges';
import type { Task, TaskFormat } from '../api/taskResult';
import { choice, withModelOptions, withAnalysisOptions } from './parseArguments';

export interface TaskCall {
  task: Task;
  inputs: string[];
  out?: string;
  /** By default, the task's usual format is written. */
  format?: TaskFormat;
  overwrite: boolean;
  options: ParseOptions;
  chat: ChatOptions;
}

/** The options that only one of the tasks has. */
interface TaskFlags {
  fields: string[];
  box?: PageBox;
  to: string;
  question: string;
}

interface ChatFlags {
  chatServer: string;
  chatModel: string;
  chatContext: number;
}

/** No prompt and its reply fit into fewer tokens. */
const MIN_CONTEXT = 512;

type Flags = Partial<ParseOptions & ChatFlags> &
  Pick<TaskCall, 'out' | 'format' | 'overwrite'> &
  TaskFlags & { offline: boolean };

export function taskCommands(run: (call: TaskCall) => Promise<void>): Command[] {
  /** Adds the options that all tasks have, and the action. */
  function asTask(command: Command, formats: TaskFormat[], taskOf: (flags: TaskFlags) => Task): Command {
    command
      .argument('<file or folder...>', '- is standard input')
      .option('--out <FILE>', 'write this file, in place of standard output')
      .addOption(new Option('--format <NAME>', "by default, that of --out's extension").choices(formats))
      .option('--pages <LIST>', 'such as 2,5-7', parsePageRanges)
      .option('--password <TEXT>', 'for an encrypted PDF')
      .option('--overwrite', 'replace the file that --out names', false);
    return withAnalysisOptions(withModelOptions(command)).action((inputs: string[], flags: Flags) => {
      const { out, overwrite, offline, fields, box, to, question, format: named, ...others } = flags;
      const { server, model, context } = DEFAULT_CHAT;
      const { chatServer = server, chatModel = model, chatContext = context, ...chosen } = others;
      const chat = { server: chatServer, model: chatModel, context: chatContext };
      const format = named ?? formats.find((known) => `.${known}` === extname(out ?? '').toLowerCase());
      const options = { ...DEFAULT_OPTIONS, ...chosen, hub: { offline } };
      return run({ task: taskOf({ fields, box, to, question }), inputs, out, format, overwrite, options, chat });
    });
  }

  const effort = (): Option => choice('effort', 'fast never uses the page model', ['balanced', 'fast', 'thorough']);
  const addNames = (list: string, earlier: string[] = []): string[] => [...earlier, ...parseFieldNames(list)];
  const spot = new Command('spot').description('list the lines of text, with their boxes');
  const fields = new Command('fields')
    .alias('extract')
    .description('extract named fields, from one file or a folder')
    .requiredOption('--fields <LIST>', 'such as "Date, Total|Amount due"', addNames);
  const chart = new Command('chart')
    .description('turn charts into tables, and flowcharts into Mermaid')
    .option('--box <L,T,R,B>', 'where the chart is, on 0..1 of the page', parseBox);
  const translate = new Command('translate')
    .description('translate pages')
    .requiredOption('--to <LANGUAGE>', 'such as English', parseWords);
  const ask = new Command('ask')
    .description('answer a question about one or several files')
    .requiredOption('--question <TEXT>', 'what to ask', parseWords);
  return [
    asTask(spot, ['json'], () => ({ task: 'spot' })).addOption(effort()),
    asTask(fields, ['json', 'csv'], (flags) => ({ task: 'fields', names: flags.fields })).addOption(effort()),
    asTask(chart, ['md', 'json'], ({ box }) => ({ task: 'chart', box })),
    asTask(withChatOptions(translate), ['md', 'json'], ({ to }) => ({ task: 'translate', language: to })).addOption(
      effort(),
    ),
    asTask(withChatOptions(ask), ['md', 'json'], ({ question }) => ({ task: 'ask', question })).addOption(effort()),
  ];
}

function withChatOptions(command: Command): Command {
  return command
    .option('--chat-server <URL>', 'send the parsed text to a chat model there; its key goes in PAGEFORK_CHAT_KEY')
    .option('--chat-model <NAME>', 'which of them, if the server has several')
    .option('--chat-context <TOKENS>', 'for a request with its reply; by default, the server is asked', parseContext);
}

function parseContext(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) < MIN_CONTEXT)
    throw new InvalidArgumentError(`Give a whole number from ${MIN_CONTEXT}.`);
  return Number(text);
}

function parseWords(text: string): string {
  if (text.trim() === '') throw new InvalidArgumentError('It is empty.');
  return text.trim();
}

function parseBox(text: string): PageBox {
  const [left, top, right, bottom, ...more] = text.split(',').map(parseFloat);
  if (more.length > 0 || !(left >= 0 && top >= 0 && left < right && top < bottom && right <= 1 && bottom <= 1))
    throw new InvalidArgumentError('Give left, top, right and bottom on 0..1, such as 0.1,0.2,0.9,0.6.');
  return [left, top, right, bottom];
}
