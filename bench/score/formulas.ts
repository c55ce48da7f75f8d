// Some labels are chemistry.
import 'katex/contrib/mhchem';
import { symbolsOf } from '../../server/text/latex';

const DISPLAY = /(?<!\\)\$\$(.+?)\$\$/gs;
const INLINE = /(?<!\\)\$((?:\\.|[^$\\])+)\$/g;

/** For each labelled formula, with its dollars, whether the Markdown has LaTeX that draws the same symbols in the same order. */
export function findFormulas(labels: readonly string[], markdown: string): { label: string; found: boolean }[] {
  const key = (latex: string): string | undefined =>
    symbolsOf(latex.replaceAll('\\mbox', '\\text'))
      ?.join('')
      .replace(/[.,;]+$/, '');
  const written = [...markdown.matchAll(DISPLAY), ...markdown.replace(DISPLAY, ' ').matchAll(INLINE)].map(([, latex]) =>
    key(latex),
  );
  // A formula of several rows, or one that breaks across lines, may come as neighbouring pieces.
  const forms = new Set(written.flatMap((_, at) => [1, 2, 3].map((count) => written.slice(at, at + count).join(''))));
  return labels.map((label) => {
    const wanted = key(label.trim().replace(/^\$+|\$+$/g, ''));
    return { label, found: wanted !== undefined && forms.has(wanted) };
  });
}
