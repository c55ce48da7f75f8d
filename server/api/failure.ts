/**
 * `input`: this file or page can't be read, and others may be. `password`: the same, for want of the right password.
 * `edited`: an output holds someone's changes. `setup`: no page can be read. `usage`: the call is wrong.
 */
export type FailureCode = 'input' | 'password' | 'edited' | 'setup' | 'usage' | 'cancelled';

/** An error whose message is one line, meant for the user. */
export class Failure extends Error {
  readonly code: FailureCode;

  constructor(code: FailureCode, message: string) {
    super(message);
    this.code = code;
  }
}

const SYSTEM_CAUSES: Record<string, string | undefined> = {
  ENOENT: 'no such file or folder',
  EACCES: 'permission denied',
  EPERM: 'permission denied',
  EISDIR: 'a folder is in the place of a file',
  ENOTDIR: 'a file is in the place of a folder',
  EEXIST: 'a file is in the place of a folder',
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EBUSY: 'another program has it open',
  EROFS: 'the disk is read-only',
  ELOOP: 'a link leads to itself',
  ENAMETOOLONG: 'the name is too long',
};

export function errorCode(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | undefined)?.code;
  return typeof code === 'string' ? code : undefined;
}

/** The cause of any error, on one line. */
export function causeOf(error: unknown): string {
  const message = error instanceof Error ? error.message || errorCode(error) || error.name : String(error);
  return SYSTEM_CAUSES[errorCode(error) ?? ''] ?? message.trim().split('\n')[0];
}

export function hasCode(error: unknown, ...codes: FailureCode[]): error is Failure {
  return error instanceof Failure && codes.includes(error.code);
}

/** The next page or file would fare no better. */
export function stopsAll(error: unknown): boolean {
  return hasCode(error, 'cancelled', 'setup', 'usage');
}

export function cancelled(): Failure {
  return new Failure('cancelled', 'cancelled');
}
