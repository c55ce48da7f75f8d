import * as vscode from 'vscode';
import { cancelled } from '../server/util/failure';
import { causeText, failureCode, nameOf } from './messages';

/** Asks for a PDF's password when it is needed, and keeps it in memory until the window closes. */
export class Passwords {
  readonly #known = new Map<string, Promise<string | undefined>>();

  /** Returns the password if the user has given it, and never asks. */
  known(path: string): Promise<string | undefined> {
    return this.#known.get(path) ?? Promise.resolve(undefined);
  }

  async use<T>(path: string, work: (password: string | undefined) => Promise<T>): Promise<T> {
    for (;;) {
      const tried = this.#known.get(path);
      try {
        return await work(await tried);
      } catch (error) {
        if (failureCode(error) !== 'password') throw error;
        // Several pages may fail at once. They share one prompt.
        if (this.#known.get(path) === tried) this.#known.set(path, ask(path, error));
        if ((await this.#known.get(path)) === undefined) throw cancelled();
      }
    }
  }
}

async function ask(path: string, error: unknown): Promise<string | undefined> {
  return vscode.window.showInputBox({
    prompt: `${nameOf(path)}: ${causeText(error)}`,
    password: true,
    ignoreFocusOut: true,
  });
}
