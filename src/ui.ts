// The pieces of VS Code's interface that several features use in the same way.
import * as vscode from 'vscode';
import { describeProgress, type Progress } from '../server/api/progress';
import { showFailure, t } from './messages';

/** Registers the command `pagefork.NAME`. A failure that the command lets through is shown under `subject`. */
export function command<Args extends unknown[]>(
  name: string,
  run: (...args: Args) => unknown,
  subject = 'Pagefork',
): vscode.Disposable {
  return vscode.commands.registerCommand(`pagefork.${name}`, async (...args: Args) => {
    try {
      await run(...args);
    } catch (error) {
      showFailure(subject, error);
    }
  });
}

/** Sets the key `pagefork.KEY`, which the `when` clauses in package.json read. */
export async function setContext(key: string, value: unknown = true): Promise<void> {
  await vscode.commands.executeCommand('setContext', `pagefork.${key}`, value);
}

export async function confirm(question: string, detail: string | undefined, button: string): Promise<boolean> {
  return (await vscode.window.showWarningMessage(question, { modal: true, detail }, button)) !== undefined;
}

/** Shows the work's progress in a notification that has a Cancel button. */
export function withProgress<T>(
  work: (monitor: { token: vscode.CancellationToken; onProgress: (progress: Progress) => void }) => Promise<T>,
): Thenable<T> {
  const notification = { location: vscode.ProgressLocation.Notification, title: 'Pagefork', cancellable: true };
  return vscode.window.withProgress(notification, (bar, token) =>
    work({ token, onProgress: (progress) => bar.report({ message: describeProgress(progress, t) }) }),
  );
}

export const icon = (name: string, colour?: string): vscode.ThemeIcon =>
  new vscode.ThemeIcon(name, colour ? new vscode.ThemeColor(colour) : undefined);
export const WARNING_ICON = ['warning', 'problemsWarningIcon.foreground'] as const;
export const ERROR_ICON = ['error', 'problemsErrorIcon.foreground'] as const;

/** Joins the parts that are there into one line. */
export const dotted = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join(' · ');
