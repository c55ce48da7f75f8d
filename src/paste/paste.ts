import * as vscode from 'vscode';
import { describeProgress } from '../../server/api/progress';
import { readImageRequest, type ImageText, type ReadImageParams } from '../../server/api/protocol';
import { flagCount, isCancel, plain, showFailure, t } from '../messages';
import type { Server } from '../server';
import { command } from '../ui';
import { Insertion } from './insertion';
import { pictureIn, type Bytes } from './picture';

const KIND = vscode.DocumentDropOrPasteEditKind.Empty.append('pagefork', 'text');
// A Markdown file's own paste of an image, and any paste of text, stay the first choice.
const YIELD_TO = [
  vscode.DocumentDropOrPasteEditKind.Empty.append('markdown'),
  vscode.DocumentDropOrPasteEditKind.Text.append('plain'),
  vscode.DocumentDropOrPasteEditKind.Empty.append('uri'),
];
const MAX_DOUBTS_SHOWN = 5;
const MIME_TYPES = ['image/*', 'files', 'text/uri-list'];
const MARKDOWN_LANGUAGES = ['markdown', 'mdx', 'quarto', 'rmd'];
// A file in any other language is source code.
const PROSE_LANGUAGES = [
  ...MARKDOWN_LANGUAGES,
  'plaintext',
  'latex',
  'tex',
  'restructuredtext',
  'asciidoc',
  'git-commit',
  'scminput',
];

/**
 * Pastes and drops a picture as its text. The editor asks about every picture, and mostly takes another provider's offer,
 * so it is offered only a placeholder. Once that is inserted, the analysis's draft replaces it, and then the checked reading.
 */
export function registerPaste(server: Server): vscode.Disposable {
  const insertText = `[${t('Reading the image')}…]`;
  const inserted = new WeakMap<vscode.TextDocument, Insertion>();
  let lastOffer: Insertion | undefined;

  async function offer<T extends vscode.DocumentPasteEdit | vscode.DocumentDropEdit>(
    edit: T,
    document: vscode.TextDocument,
    transfer: vscode.DataTransfer,
  ): Promise<T[]> {
    const bytes = await pictureIn(transfer);
    if (!bytes) return [];
    if (!lastOffer?.isInserted) lastOffer?.dispose();
    const { languageId } = document;
    const form = { plain: !MARKDOWN_LANGUAGES.includes(languageId), codeOnly: !PROSE_LANGUAGES.includes(languageId) };
    const insertion: Insertion = new Insertion(document, insertText, () => {
      inserted.set(document, insertion);
      void fill(server, insertion, bytes, form);
    });
    lastOffer = insertion;
    return [Object.assign(edit, { insertText, title: t('Insert Text from Image'), kind: KIND, yieldTo: YIELD_TO })];
  }

  return vscode.Disposable.from(
    vscode.languages.registerDocumentPasteEditProvider(
      '*',
      {
        provideDocumentPasteEdits: (document, ranges, transfer) =>
          ranges.length === 1 ? offer(new vscode.DocumentPasteEdit('', '', KIND), document, transfer) : [],
      },
      { providedPasteEditKinds: [KIND], pasteMimeTypes: MIME_TYPES },
    ),
    vscode.languages.registerDocumentDropEditProvider(
      '*',
      {
        provideDocumentDropEdits: (document, _, transfer) => offer(new vscode.DocumentDropEdit(''), document, transfer),
      },
      { providedDropEditKinds: [KIND], dropMimeTypes: MIME_TYPES },
    ),
    // Undo and Redo step over the placeholder.
    vscode.workspace.onDidChangeTextDocument(({ document, reason, contentChanges }) => {
      const isActive = document === vscode.window.activeTextEditor?.document;
      if (reason && isActive && inserted.get(document)?.isSeamless && contentChanges.at(0)?.text === insertText)
        void vscode.commands.executeCommand(reason === vscode.TextDocumentChangeReason.Undo ? 'undo' : 'redo');
    }),
    command('pasteAsText', () => vscode.commands.executeCommand('editor.action.pasteAs', { kind: KIND.value })),
  );
}

async function fill(
  server: Server,
  insertion: Insertion,
  bytes: Bytes,
  form: Pick<ReadImageParams, 'plain' | 'codeOnly'>,
): Promise<void> {
  let draft = '';
  try {
    // The user chose all that the picture shows, so no setting leaves out a figure's lettering.
    const picture = {
      base64: Buffer.from(await bytes()).toString('base64'),
      ...form,
      options: { figureText: 'quote' as const },
    };
    // The draft is empty if there is no OCR engine.
    draft = (await server.work(readImageRequest, { ...picture, draft: true })).text;
    if (draft !== '' && !(await insertion.replace(draft))) return;
    const full = await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Window, title: t('Reading the image') },
      (bar) =>
        server.work(
          readImageRequest,
          { ...picture, draft: false },
          { onProgress: ({ step }) => bar.report({ message: describeProgress({ step }, t) }) },
        ),
    );
    const isBetter = draft === '' || (full.text !== draft && full.text !== '');
    if (isBetter && !(await insertion.replace(full.text)) && full.text !== '') void offerCopy(full.text);
    announce({ ...full, text: full.text || draft });
  } catch (error) {
    if (draft === '') await insertion.replace('');
    else if (isCancel(error)) void vscode.window.showWarningMessage(t('The pasted text is an unchecked draft'));
    showFailure(draft === '' ? t('Image') : t('The pasted text is an unchecked draft'), error);
  } finally {
    insertion.dispose();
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
      plain(t('The pasted text has {0}. {1}', flagCount(doubts.length), doubts.slice(0, MAX_DOUBTS_SHOWN).join(' '))),
    );
  else if (text === '') void vscode.window.showInformationMessage(t('There is no writing in the image.'));
}
