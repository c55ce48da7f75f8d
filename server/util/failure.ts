export type FailureCode =
  /** This file or page can't be read, and others may be. */
  | 'input'
  /** This file needs the right password. */
  | 'password'
  /** An output holds someone's changes. */
  | 'edited'
  /** The installation or the model is at fault, so no page can be read. */
  | 'setup'
  /** The model is not downloaded until a person accepts its licence. */
  | 'licence'
  /** The call is wrong. */
  | 'usage'
  | 'cancelled';

/** An error whose message is one line, meant for the user. */
export class Failure extends Error {
  constructor(
    readonly code: FailureCode,
    message: string,
  ) {
    super(message);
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

/** Describes any error on one line. */
export function causeOf(error: unknown): string {
  const message = error instanceof Error ? error.message || errorCode(error) || error.name : String(error);
  return SYSTEM_CAUSES[errorCode(error) ?? ''] ?? message.trim().split('\n')[0];
}

export function hasCode(error: unknown, ...codes: FailureCode[]): error is Failure {
  return error instanceof Failure && codes.includes(error.code);
}

/** Says whether the next page or file would fail in the same way. */
export function stopsAll(error: unknown): boolean {
  return hasCode(error, 'cancelled', 'setup', 'licence', 'usage');
}

export function cancelled(): Failure {
  return new Failure('cancelled', 'cancelled');
}
