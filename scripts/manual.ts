// The extension's page in VS Code follows only links to the web and to its own headings, and shows no local picture.
// So the packaged README holds the user's pages of docs/ too, and links to them become links to their headings.
import { posix } from 'node:path';

const USER_DOCS = 'editor correcting agents command-line inputs tasks checking outputs models server platforms'.split(
  ' ',
);
const PAGES = ['README.md', ...USER_DOCS.map((name) => `docs/${name}.md`), 'NOTICE.md'];

const FENCE = /^(`{3,})[^]*?^\1$/gm;
/** It matches a code span too, whose group `target` is then undefined. */
const LINK = /`[^`\n]*`|(?<picture>!)?\[(?<label>(?:`[^`\n]*`|[^[\]])*)\]\((?<target>(?!https?:|mailto:)[^\s)]*)\)/g;
const FENCE_OR_HEADING = new RegExp(`${FENCE.source}|^(#{1,6}) (.*)$`, 'gm');

export function manualOf(read: (path: string) => string): string {
  const { texts, anchors } = withUniqueHeadings(read);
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

/**
 * Maps `PATH` and `PATH#HEADING` to the heading's id in the whole. VS Code gives equal headings one id, so a repeated heading
 * gets its page's title added.
 */
function withUniqueHeadings(read: (path: string) => string): Record<'texts' | 'anchors', Map<string, string>> {
  const [texts, anchors] = [new Map<string, string>(), new Map<string, string>()];
  for (const path of PAGES) {
    let title: string | undefined;
    const text = read(path).replace(FENCE_OR_HEADING, (whole, _, marks?: string, heading: string = '') => {
      if (marks === undefined) return whole;
      title ??= heading;
      const unique = [...anchors.values()].includes(slugOf(heading)) ? `${heading} (${title})` : heading;
      for (const key of [path, `${path}#${slugOf(heading)}`]) if (!anchors.has(key)) anchors.set(key, slugOf(unique));
      return `${marks} ${unique}`;
    });
    texts.set(path, text);
  }
  return { texts, anchors };
}

function slugOf(heading: string): string {
  return heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, '')
    .replaceAll(' ', '-');
}
