// A whole document against its author's Markdown: the words in order, the outline, and the lines of code.
import { f1, indelSimilarity } from './overlap';
import { elementsNamed, FORMULA, rendered, shownText, textContent } from './rendered';

/** `outline` and `code` are scored only where the label has them. */
export function scoreDocument(label: string, markdown: string): Record<string, number> {
  const scores: Record<string, number> = { text: indelSimilarity(wordsOf(label), wordsOf(markdown)) };
  for (const [name, partsOf] of Object.entries({ outline: outlineOf, code: codeLinesOf })) {
    const wanted = partsOf(label);
    if (wanted.length > 0) scores[name] = f1(wanted, partsOf(markdown));
  }
  return scores;
}

function wordsOf(markdown: string): string[] {
  return (
    shownText(markdown.replace(FORMULA, ' '))
      .toLowerCase()
      .match(/[\p{L}\p{Nl}\p{No}]{2,}/gu) ?? []
  );
}

/** Each heading with its parent's text. Section numbers, the title and the abstract's heading are left out. */
function outlineOf(markdown: string): string[] {
  let above: { tagName: string; text: string }[] = [];
  return elementsNamed(rendered(markdown), /^h[1-6]$/).flatMap((heading) => {
    const { tagName } = heading;
    const text = textContent(heading)
      .trim()
      .replace(/^([\d.]+|[IVX]+\.?|[A-Z][.)]) /, '')
      .replace(/[^\p{L}\p{N}]/gu, '')
      .toLowerCase();
    above = above.filter((parent) => parent.tagName < tagName);
    if (tagName === 'h1' || tagName === 'h6' || text === 'abstract') return [];
    const pair = `${text} ${above.at(-1)?.text ?? ''}`;
    above.push({ tagName, text });
    return pair;
  });
}

function codeLinesOf(markdown: string): string[] {
  return elementsNamed(rendered(markdown), /^pre$/)
    .flatMap((block) => textContent(block).split('\n'))
    .map((line) => line.replace(/\s/g, ''))
    .filter(Boolean);
}
