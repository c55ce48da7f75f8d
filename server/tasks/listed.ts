const MAX_NAMED = 4;
const MAX_CHARACTERS = 60;

/** Quotes a few of the texts, for a flag's message. */
export function listed(texts: readonly string[]): string {
  const distinct = [...new Set(texts)].map((text) => {
    const letters = [...text.replace(/\s+/g, ' ')];
    return `"${letters.slice(0, MAX_CHARACTERS).join('')}${letters.length > MAX_CHARACTERS ? '…' : ''}"`;
  });
  const more = distinct.length > MAX_NAMED ? ` and ${distinct.length - MAX_NAMED} more` : '';
  return distinct.slice(0, MAX_NAMED).join(', ') + more;
}
