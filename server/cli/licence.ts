import { createInterface } from 'node:readline/promises';
import type { Command } from 'commander';
import { cancelled, Failure } from '../util/failure';
import { cardNamed, type ModelCard } from '../api/modelCards';
import type { ParseOptions } from '../api/options';
import { english } from '../api/labels';
import { acceptLicence, awaitsAcceptance, refuseTooLarge } from '../models/store/admission';
import type { Terminal } from './terminal';

const hasTerminal = (): boolean => process.stdin.isTTY && process.stderr.isTTY;

/** Shows a model's terms if they await acceptance, and records a yes. `isAccepted` is the flag that says yes in advance. */
export async function askForLicence(
  card: ModelCard,
  isAccepted: boolean,
  terminal: Terminal,
  signal: AbortSignal,
): Promise<void> {
  if (!card.terms || !awaitsAcceptance(card)) return;
  refuseTooLarge(card, 'auto');
  for (const line of card.terms(english)) terminal.say(line);
  if (!isAccepted && !hasTerminal())
    throw new Failure('setup', `nothing was downloaded; if you accept these terms, add --accept-licence`);
  if (!isAccepted && !/^y(es)?$/i.test((await ask('Do you accept these terms? [y/N] ', signal)).trim()))
    throw new Failure('setup', `the licence was not accepted, so ${card.name} was not downloaded`);
  await acceptLicence(card);
}

/** Runs before each command that may download its `--model`. Without a terminal no one is asked, and the model store refuses. */
export async function askBefore(command: Command, terminal: Terminal, signal: AbortSignal): Promise<void> {
  const { model = '', effort, offline } = command.opts<Partial<ParseOptions> & { offline?: boolean }>();
  const card = cardNamed(model);
  // An agent is at the other end of `mcp`'s input.
  if (card && hasTerminal() && !offline && effort !== 'fast' && command.name() !== 'mcp')
    await askForLicence(card, false, terminal, signal);
}

async function ask(question: string, signal: AbortSignal): Promise<string> {
  // The input is not read as a terminal, so that Ctrl-C stays a signal.
  const lines = createInterface({ input: process.stdin, output: process.stderr, terminal: false });
  const ended = new Promise<string>((resolve) => lines.once('close', () => resolve('')));
  try {
    return await Promise.race([lines.question(question, { signal }), ended]);
  } catch {
    throw cancelled();
  } finally {
    lines.close();
  }
}
