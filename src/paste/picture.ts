import * as vscode from 'vscode';
import { hasReadableExtension } from '../../server/api/sourceNames';

export type Bytes = () => Thenable<Uint8Array>;

const isImageName = (name: string): boolean => hasReadableExtension(name) && !/\.pdf$/i.test(name);

/** The clipboard's data is gone once the paste is over, so it is taken now. A file can be read later. */
export async function pictureIn(transfer: vscode.DataTransfer): Promise<Bytes | undefined> {
  for (const [type, item] of transfer) {
    const file = item.asFile();
    if (!file || !(/^image\/(png|jpeg|webp|tiff|gif|bmp|avif)$/.test(type) || isImageName(file.name))) continue;
    const data = await file.data();
    return () => Promise.resolve(data);
  }
  const listed = (await transfer.get('text/uri-list')?.asString())?.trim();
  // An address on the network is never fetched.
  const uri =
    listed && !listed.includes('\n') && /^(file|vscode-remote):/.test(listed) ? vscode.Uri.parse(listed) : undefined;
  return uri && isImageName(uri.path) ? () => vscode.workspace.fs.readFile(uri) : undefined;
}
