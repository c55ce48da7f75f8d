import { Failure } from '../util/failure';
import { spoolStandardInput, STANDARD_INPUT_NAME } from '../pipeline/standardInput';
import type { Terminal } from './terminal';

/** Gives the paths of a call's inputs, in which `-` is standard input. The terminal then shows that by its name. */
export async function pathsOf(inputs: readonly string[], terminal: Terminal, signal: AbortSignal): Promise<string[]> {
  const at = inputs.indexOf('-');
  if (at < 0) return [...inputs];
  if (at !== inputs.lastIndexOf('-')) throw new Failure('usage', 'standard input can be read only once');
  const path = await spoolStandardInput(signal);
  terminal.alias = { path, name: STANDARD_INPUT_NAME };
  return inputs.with(at, path);
}
