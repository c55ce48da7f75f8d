import { createHash } from 'node:crypto';
import { pdfOf, stream } from '../../bench/pages/rawPdf';

const PADDING = Buffer.from('28bf4e5e4e758a4164004e56fffa01082e2e00b6d0683e802f0ca9fe6453697a', 'hex');
const md5 = (...parts) => createHash('md5').update(Buffer.concat(parts)).digest();

function rc4(key, data) {
  const state = Array.from({ length: 256 }, (_, at) => at);
  const swap = (a, b) => ([state[a], state[b]] = [state[b], state[a]]);
  for (let i = 0, j = 0; i < 256; i++) swap(i, (j = (j + state[i] + key[i % key.length]) % 256));
  let [i, j] = [0, 0];
  return Buffer.from(data).map((byte) => {
    swap((i = (i + 1) % 256), (j = (j + state[i]) % 256));
    return byte ^ state[(state[i] + state[j]) % 256];
  });
}

/** One page with this text, under 40-bit RC4. With an empty password, it opens for anyone. */
export function encryptedPdf(text, password) {
  const owner = Buffer.alloc(32);
  const padded = Buffer.concat([Buffer.from(password), PADDING], 32);
  const key = md5(padded, owner, Buffer.alloc(4, 255), Buffer.from('id')).subarray(0, 5);
  // The page's content is object 4.
  const content = rc4(md5(key, Buffer.from([4, 0, 0, 0, 0])).subarray(0, 10), saying(text));
  const keys = `/O <${owner.toString('hex')}> /U <${rc4(key, PADDING).toString('hex')}>`;
  const lock = `/ID [(id) (id)] /Encrypt << /Filter /Standard /V 1 /R 2 /P -1 ${keys} >>`;
  return Buffer.from(
    pdfWith({ contents: [content] })
      .toString('latin1')
      .replace('/Root 1 0 R', `$& ${lock}`),
    'latin1',
  );
}

export const saying = (text) => `BT /F 9 Tf 40 60 Td (${text}) Tj ET`;
export const pdfSaying = (...texts) => pdfWith({ contents: texts.map(saying) });
export const pdfText = (text) => `<feff${Buffer.from(text, 'utf16le').swap16().toString('hex')}>`;

/**
 * Pages of 400 by 100 points, and attached files. A file is `{ name, content }`, and may have `key` for the name tree, `spec` and
 * `entries` for more of its dictionary and its stream's, and `page` for the page that it is pinned to. `collection` makes a portfolio.
 */
export function pdfWith({ contents = [saying('The cover is here.')], files = [], collection }) {
  const specOf = (file) => 3 + 2 * contents.length + 2 * files.indexOf(file);
  const names = files
    .filter(({ page }) => !page)
    .map((file) => `${pdfText(file.key ?? file.name)} ${specOf(file)} 0 R`);
  const pins = (page) =>
    files
      .filter((file) => file.page === page)
      .map((file) => `<< /Type /Annot /Subtype /FileAttachment /Rect [0 0 0 0] /FS ${specOf(file)} 0 R >>`);
  const font = '/Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >>';
  return pdfOf([
    `<< /Type /Catalog /Pages 2 0 R /Names << /EmbeddedFiles << /Names [${names.join(' ')}] >> >> ${collection === undefined ? '' : `/Collection << ${collection} >>`} >>`,
    `<< /Type /Pages /Count ${contents.length} /Kids [${contents.map((_, at) => `${3 + 2 * at} 0 R`).join(' ')}] >>`,
    ...contents.flatMap((content, at) => [
      `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 400 100] /Resources << ${font} >> /Contents ${4 + 2 * at} 0 R /Annots [${pins(at + 1).join(' ')}] >>`,
      stream(content),
    ]),
    ...files.flatMap((file) => [
      `<< /Type /Filespec /UF ${pdfText(file.name)} /EF << /F ${specOf(file) + 1} 0 R >> ${file.spec ?? ''} >>`,
      stream(file.content, `/Type /EmbeddedFile ${file.entries ?? ''}`),
    ]),
  ]);
}
