// The conditions that must hold before a page model is downloaded: enough memory, and an accepted licence.
import { existsSync } from 'node:fs';
import { totalmem } from 'node:os';
import { Failure } from '../../util/failure';
import { gigabytes, memoryOf, type ModelCard } from '../../api/modelCards';
import type { ModelOptions } from '../../api/options';
import { writeAtomically } from '../../util/files';
import { folderName, inHome } from './home';

export function acceptancePath(name: string): string {
  return inHome('models', folderName(name), 'licence-accepted');
}

/** Only a file in the user's own store records acceptance, so that no option or setting can accept a licence. */
export function awaitsAcceptance({ name, terms }: ModelCard): boolean {
  return terms !== undefined && !existsSync(acceptancePath(name));
}

/** Call this only for a person who has been shown the terms. */
export function acceptLicence({ name }: ModelCard): Promise<void> {
  return writeAtomically(acceptancePath(name), `${new Date().toISOString()}\n`);
}

/** Returns the total memory in bytes, within a container's limit. What other programs are using does not count. */
export function machineMemory(): number {
  return Math.min(totalmem(), process.constrainedMemory() || Infinity);
}

export function refuseTooLarge(card: ModelCard, precision: ModelOptions['precision']): void {
  const needed = memoryOf(card, precision);
  const present = machineMemory();
  if (needed <= present) return;
  const need = `${gigabytes(needed)} of memory${precision === 'f32' ? ' at f32' : ''}`;
  throw new Failure(
    'setup',
    `${card.name} needs ${need}, and this machine has ${gigabytes(present)}, so it was not downloaded`,
  );
}

export function admit(card: ModelCard, precision: ModelOptions['precision']): void {
  refuseTooLarge(card, precision);
  if (awaitsAcceptance(card)) throw new Failure('licence', licenceRefusal(card));
}

/** The message names no flag, since agents read it too. */
export function licenceRefusal({ name }: ModelCard): string {
  return `${name} is downloaded only once a person has accepted its licence, with "Pagefork: Choose a Model" in the editor or "pagefork models pull ${name}" in a terminal`;
}
