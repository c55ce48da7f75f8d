import * as vscode from 'vscode';
import { causeOf } from '../server/util/failure';
import type { ParseOptions } from '../server/api/options';
import { parseRequest, type ParseParams, type ParseResult } from '../server/api/protocol';
import { askForPages } from './askForPages';
import { showMarkdown } from './markdownEditor';
import { failureCode, flagCount, nameOf, pageCount, plain, showNotices, t } from './messages';
import type { Passwords } from './passwords';
import type { Previews } from './preview/previews';
import type { Server } from './server';
import { confirm, setContext } from './ui';

const MAX_KEPT_NAMED = 3;

/** Runs "Parse to Markdown" for one file that the user is looking at. */
export class ParseCommand {
  /** This fires when all pages of a file were asked for. */
  readonly parsed = new vscode.EventEmitter<{ path: string; result: ParseResult }>();
  readonly #server: Server;
  readonly #passwords: Passwords;
  readonly #previews: Previews;
  readonly #running = new Set<string>();

  constructor(server: Server, passwords: Passwords, previews: Previews) {
    this.#server = server;
    this.#passwords = passwords;
    this.#previews = previews;
  }

  async run(
    path: string,
    { pages, ...rest }: Pick<ParseOptions, 'pages'> & Pick<ParseParams, 'resume' | 'stemIsShared'> = {},
  ): Promise<void> {
    const showing = this.#previews.show(path, { page: pages?.[0][0] });
    const key = JSON.stringify([path, pages]);
    if (this.#running.has(key)) return showing;
    this.#running.add(key);
    // The Markdown opens with its first page, and only once, since the user may close it.
    let opening: Promise<unknown> | undefined;
    const open = (markdownPath: string): Promise<unknown> =>
      (opening ??= showing.then(() => showMarkdown(markdownPath)));
    const listener = this.#previews.updated.event(({ path: updated, summary }) => {
      if (updated === path && summary.parsed > 0) void open(summary.markdownPath);
    });
    try {
      const result = await this.#parseUnlessForeign({ path, options: { pages }, ...rest });
      if (!result) return;
      if (!pages) this.parsed.fire({ path, result });
      await open(result.markdownPath);
      this.#announce(path, result);
      void setContext('hasParsed');
    } finally {
      listener.dispose();
      this.#running.delete(key);
    }
  }

  async runOnPages(path: string): Promise<void> {
    const pages = await askForPages(
      t('Which pages of {0}? Pages that are already parsed stay in the Markdown.', nameOf(path)),
    );
    if (pages) await this.run(path, { pages });
  }

  async #parseUnlessForeign(params: ParseParams): Promise<ParseResult | undefined> {
    try {
      return await this.#parse(params);
    } catch (error) {
      if (failureCode(error) !== 'edited') throw error;
      const question = t('Replace the existing output with a new parse of {0}?', nameOf(params.path));
      const detail = `${causeOf(error)}. ${t('All edits of the output will be lost.')}`;
      return (await confirm(question, detail, t('Replace'))) ? this.#parse({ ...params, overwrite: true }) : undefined;
    }
  }

  #parse(params: ParseParams): Promise<ParseResult> {
    const { path } = params;
    return this.#passwords.use(path, (password) => {
      // The preview may have failed for want of this password.
      if (password !== undefined && this.#previews.summaryOf(path)?.problem) void this.#previews.watch(path);
      return this.#server.work(parseRequest, { ...params, options: { ...params.options, password } }, { path });
    });
  }

  /** Flags need no notification: they are in the preview and in Problems. */
  #announce(path: string, { pages, regions, flags, failures, notices, cancelled, kept }: ParseResult): void {
    const { log } = this.#server;
    log.info(`${path}: ${pageCount(pages)}, ${flagCount(flags)}`);
    for (const failure of failures) log.error(`${path}: ${failure}`);
    const names = kept.map(({ page, text }) =>
      text ? t('"{0}" on page {1}', text, page) : t('a deletion on page {0}', page),
    );
    for (const name of names) log.info(`${path}: ${t('Your changes are kept: {0}.', name)}`);
    showNotices(notices);

    const listed = names.slice(0, MAX_KEPT_NAMED).join('; ');
    const notes = [
      cancelled && t('Cancelled. The finished pages are kept.'),
      regions === 0 && t('Every page is blank.'),
      failures.length > 0 && t('{0} could not be read ({1}).', pageCount(failures.length), failures[0]),
      names.length > 0 && t('Your changes are kept: {0}.', listed),
      names.length > MAX_KEPT_NAMED && t('The log lists {0} more.', names.length - MAX_KEPT_NAMED),
    ].filter(Boolean);
    if (notes.length === 0) return;
    const show =
      failures.length > 0 || regions === 0 ? vscode.window.showWarningMessage : vscode.window.showInformationMessage;
    const actions = names.length + failures.length > 0 ? [t('Show Log')] : [];
    void show(plain(`${nameOf(path)}: ${notes.join(' ')}`), ...actions).then((answer) => answer && log.show());
  }
}
