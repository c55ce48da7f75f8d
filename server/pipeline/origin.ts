// Hashes the settings that a page is read with, so that a later run can tell whether the page is current.
import { version } from '../../package.json';
import type { ParseOptions } from '../api/options';
import { sha256, SHORT_HASH_DIGITS } from '../util/files';
import { needsDownload } from '../models/ocr/files';

// scripts/build.ts fills it in, since a checkout keeps its version while its code changes.
const BUILD = process.env.PAGEFORK_SOURCES_HASH ?? '';

/** These options change no page. Every other option counts, so a new one is never overlooked. */
const IGNORED = new Set<string>([
  'pages',
  'password',
  'hub',
  'threads',
  'cache',
  'serverKey',
  'serverConcurrency',
] satisfies (keyof ParseOptions)[]);

/** The `accepted` hashes are those whose pages are current. A page that lacked the OCR engine is so only until that has been downloaded. */
export async function settingsHashes(
  options: ParseOptions,
): Promise<{ current: string; withoutOcr: string; accepted: string[] }> {
  const current = hashOf(options);
  const withoutOcr = hashOf({ ...options, lineReader: 'none' });
  const accepted = (await needsDownload(options.lineReader)) ? [current, withoutOcr] : [current];
  return { current, withoutOcr, accepted };
}

function hashOf(options: ParseOptions): string {
  const counted = Object.entries(options).filter(([name, value]) => !IGNORED.has(name) && value !== undefined);
  return sha256(version, BUILD, ...counted.map((entry) => JSON.stringify(entry)).sort()).slice(0, SHORT_HASH_DIGITS);
}
