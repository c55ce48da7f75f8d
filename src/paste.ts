import * as vscode from 'vscode';
import { describeProgress } from '../server/document/progress';
import { hasReadableExtension } from '../server/document/sourceNames';
import { readImageRequest, type ImageText } from '../server/protocol';
import { flagCount, plain, showFailure, t } from './messages';
import type { Server } from './server';

const KIND = vscode.DocumentDropOrPasteEditKind.Empty.append('pagefork', 'text');
// A Markdown file's own paste of an image, and any paste of text, stay the first choice.
const YIELD_TO = [
  vscode.DocumentDropOrPasteEditKind.Empty.append('markdown'),
  vscode.DocumentDropOrPasteEditKind.Text.append('plain'),
  vscode.DocumentDropOrPasteEditKind.Empty.append('uri'),
];
const MIME_TYPES = ['image/*', 'files', 'text/uri-list'];
const MARKDOWN_LANGUAGES = ['markdown', 'mdx', 'quarto', 'rmd'];
// The editor inserts a resolved edit at once, or never.
const INSERT_MS = 10_000;

interface Picture {
  document: vscode.TextDocument;
  bytes: () => Thenable<Uint8Array>;
}

type Edit = vscode.DocumentPasteEdit | vscode.DocumentDropEdit;

/** Pastes and drops a picture as its text: the survey's draft at once, and the model's reading in its place when that is ready. */
export function registerPaste(server: Server): vscode.Disposable {
  const pictures = new WeakMap<Edit, Picture>();

  async function offer<T extends Edit>(
    edit: T,
    document: vscode.TextDocument,
    transfer: vscode.DataTransfer,
  ): Promise<T[]> {
    const bytes = await pictureIn(transfer);
    if (!bytes) return [];
    pictures.set(edit, { document, bytes });
    return [Object.assign(edit, { title: t('Insert Text from Image'), kind: KIND, yieldTo: YIELD_TO })];
  }

  async function resolve<T extends Edit>(edit: T, token: vscode.CancellationToken): Promise<T> {
    const { document, bytes } = pictures.get(edit)!;
    try {
      const picture = {
        base64: Buffer.from(await bytes()).toString('base64'),
        plain: !MARKDOWN_LANGUAGES.includes(document.languageId),
      };
      const read = (): Thenable<ImageText> =>
        vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title: t('Reading the image') }, (bar) =>
          server.work(
            readImageRequest,
            { ...picture, draft: false },
            { onProgress: (progress) => bar.report({ message: describeProgress({ step: progress.step }, t) }) },
          ),
        );
      const draft = await server.work(readImageRequest, { ...picture, draft: true }, { token });
      if (draft.text === '') {
        // With no line reader, only the model can read it.
        const full = await read();
        announce(full);
        return Object.assign(edit, { insertText: full.text });
      }
      void refine(document, draft.text, read).catch((error: unknown) =>
        showFailure(t('The pasted text is an unchecked draft'), error),
      );
      return Object.assign(edit, { insertText: draft.text });
    } catch (error) {
      showFailure(t('Image'), error);
      throw new vscode.CancellationError();
    }
  }

  return vscode.Disposable.from(
    vscode.languages.registerDocumentPasteEditProvider(
      '*',
      {
        provideDocumentPasteEdits: (document, _, transfer) =>
          offer(new vscode.DocumentPasteEdit('', '', KIND), document, transfer),
        resolveDocumentPasteEdit: resolve,
      },
      { providedPasteEditKinds: [KIND], pasteMimeTypes: MIME_TYPES },
    ),
    vscode.languages.registerDocumentDropEditProvider(
      '*',
      {
        provideDocumentDropEdits: (document, _, transfer) => offer(new vscode.DocumentDropEdit(''), document, transfer),
        resolveDocumentDropEdit: resolve,
      },
      { providedDropEditKinds: [KIND], dropMimeTypes: MIME_TYPES },
    ),
    vscode.commands.registerCommand('pagefork.pasteAsText', () =>
      vscode.commands.executeCommand('editor.action.pasteAs', { kind: KIND.value }),
    ),
  );
}

const isImageName = (name: string): boolean => hasReadableExtension(name) && !/\.pdf$/i.test(name);

/** The clipboard's data is gone once the paste is over, so it is taken now. A file can be read later. */
async function pictureIn(transfer: vscode.DataTransfer): Promise<Picture['bytes'] | undefined> {
  for (const [type, item] of transfer) {
    const file = item.asFile();
    if (!file || !(/^image\/(png|jpeg|webp|tiff)$/.test(type) || isImageName(file.name))) continue;
    const data = await file.data();
    return () => Promise.resolve(data);
  }
  const listed = (await transfer.get('text/uri-list')?.asString())?.trim();
  // Never an address on the network.
  const uri =
    listed && !listed.includes('\n') && /^(file|vscode-remote):/.test(listed) ? vscode.Uri.parse(listed) : undefined;
  return uri && isImageName(uri.path) ? () => vscode.workspace.fs.readFile(uri) : undefined;
}

/** Replaces the draft with the checked reading, unless the user has touched it. */
async function refine(document: vscode.TextDocument, draft: string, read: () => Thenable<ImageText>): Promise<void> {
  const bare = (text: string): string => text.replace(/\s+/g, '');
  let place: { start: number; text: string; isTouched?: boolean } | undefined;
  let inserted = (): void => {};
  const listener = vscode.workspace.onDidChangeTextDocument((event) => {
    for (const { rangeOffset, rangeLength, text } of event.document === document ? event.contentChanges : []) {
      // The editor may have indented it.
      if (!place && bare(text) === bare(draft)) {
        place = { start: rangeOffset, text };
        inserted();
      } else if (place && rangeOffset + rangeLength <= place.start) place.start += text.length - rangeLength;
      else if (place && rangeOffset < place.start + place.text.length) place.isTouched = true;
    }
  });
  try {
    await new Promise<void>((resolve) => setTimeout((inserted = resolve), INSERT_MS));
    if (!place) return;
    const full = await read();
    if (full.text !== draft && full.text !== '') {
      const range = new vscode.Range(
        document.positionAt(place.start),
        document.positionAt(place.start + place.text.length),
      );
      const indent = /^\s*/.exec(document.lineAt(range.start).text.slice(0, range.start.character))![0];
      const edit = new vscode.WorkspaceEdit();
      edit.replace(document.uri, range, full.text.replace(/\n(?=.)/g, `\n${indent}`));
      if (place.isTouched || document.isClosed || !(await vscode.workspace.applyEdit(edit))) void offerCopy(full.text);
    }
    announce(full);
  } finally {
    listener.dispose();
  }
}

async function offerCopy(text: string): Promise<void> {
  const message = t('The model reads the pasted image differently. Your changes to the draft are left alone.');
  if (await vscode.window.showInformationMessage(message, t('Copy Its Reading')))
    await vscode.env.clipboard.writeText(text);
}

function announce({ text, doubts }: ImageText): void {
  if (doubts.length > 0)
    void vscode.window.showWarningMessage(
      plain(t('The pasted text has {0}. {1}', flagCount(doubts.length), doubts.slice(0, 5).join(' '))),
    );
  else if (text === '') void vscode.window.showInformationMessage(t('There is no writing in the image.'));
}
