// The extension's page in VS Code follows only links to the web and to its own headings, and shows no local picture.
// So the packaged README holds the user's pages of docs/ too, and links to them become links to their headings.
import { posix } from 'node:path';

const USER_DOCS = 'editor agents command-line inputs tasks checking outputs models server platforms'.split(' ');
const PAGES = ['README.md', ...USER_DOCS.map((name) => `docs/${name}.md`), 'NOTICE.md'];

const FENCE = /^(`{3,})[^]*?^\1$/gm;
/** It matches a code span too, whose group `target` is then undefined. */
const LINK = /`[^`\n]*`|(?<picture>!)?\[(?<label>(?:`[^`\n]*`|[^[\]])*)\]\((?<target>(?!https?:|mailto:)[^\s)]*)\)/g;
const HEADING = /^#{1,6} (.*)$/gm;

export function manualOf(read: (path: string) => string): string {
  const texts = new Map(PAGES.map((path) => [path, read(path)]));
  const anchors = anchorsOf(texts);
  const pages = [...texts].map(([path, text]) => {
    const anchorOf = (target: string): string | undefined =>
      anchors.get(target.startsWith('#') ? path + target : posix.join(posix.dirname(path), target));
    // A row of the table of contents whose page is not here goes with its link.
    const rows = text.replace(/^\| \[[^\]]*\]\(((?!https?:)\S*)\) \|.*\n/gm, (row, target: string) =>
      path === 'README.md' && !anchorOf(target) ? '' : row,
    );
    return relinked(rows, anchorOf);
  });
  return pages.join('\n');
}

export function withoutLocalLinks(text: string): string {
  return relinked(text, () => undefined);
}

function relinked(text: string, anchorOf: (target: string) => string | undefined): string {
  return text.replace(new RegExp(`${FENCE.source}|${LINK.source}`, 'gm'), (whole, ...rest: unknown[]) => {
    const { picture, label = '', target } = rest.at(-1) as Record<string, string | undefined>;
    if (target === undefined) return whole;
    if (picture) return '';
    const anchor = anchorOf(target);
    return anchor ? `[${label}](#${anchor})` : label;
  });
}

/** Maps `PATH` and `PATH#HEADING` to the id that the heading has in the whole, where a repeated one is numbered. */
function anchorsOf(texts: ReadonlyMap<string, string>): Map<string, string> {
  const anchors = new Map<string, string>();
  const counts = new Map<string, number>();
  for (const [path, text] of texts)
    for (const [, heading] of text.replace(FENCE, '').matchAll(HEADING)) {
      const slug = heading
        .toLowerCase()
        .replace(/[^\p{L}\p{N} _-]/gu, '')
        .replaceAll(' ', '-');
      const count = counts.get(slug) ?? 0;
      counts.set(slug, count + 1);
      for (const key of [path, `${path}#${slug}`])
        if (!anchors.has(key)) anchors.set(key, count ? `${slug}-${count}` : slug);
    }
  return anchors;
}
