/** The model puts spaces inside words, as after a ligature. They go where the evidence has the word whole, and never its parts. */
export function mendSplitWords(read: string, seen: string): string {
  const words = new Set(seen.match(/\p{L}+/gu));
  const isStray = (part: string): boolean =>
    !words.has(part) && !/^(a|I|of|to|in|the|and|is|on|at|by|as|or|an|it|be)$/.test(part);
  // It also runs words together.
  const apart = new Map(
    [...seen.matchAll(/(?<!\p{L})(?=(\p{L}{2,} \p{L}{2,}(?!\p{L}))( \p{L}{2,})?)/gu)]
      .flatMap(([, two, third = '']) => [two, two + third])
      .map((run) => [run.replaceAll(' ', ''), run]),
  );
  // It writes a rule as underscores, and a space where the font changes.
  const tight = read
    .replace(/^_{4,} ?/, (rule) => (seen.startsWith('_') ? rule : ''))
    .replace(/(?<=[\p{L})]) ([,.;)](?= |$))/gu, (spaced, mark: string) => (seen.includes(spaced) ? spaced : mark));
  const parted = tight.replace(/\p{L}{7,}/gu, (word) => (words.has(word) ? word : (apart.get(word) ?? word)));
  return parted.replace(/\p{sc=Latin}+(?: \p{sc=Latin}+)+/gu, (run) => {
    const parts = run.split(' ');
    for (let at = 0; at < parts.length; at++) {
      const count = [3, 2].find((length) => {
        const own = parts.slice(at, at + length);
        return (
          own.length === length &&
          words.has(own.join('')) &&
          own.slice(1).every((part) => /^\p{Ll}/u.test(part)) &&
          own.filter(isStray).length >= 2
        );
      });
      if (count) parts.splice(at, count, parts.slice(at, at + count).join(''));
    }
    return parts.join(' ');
  });
}

/** With no text to go by, only the space after a ligature is taken out, and only while there are more words than the ink shows. */
export function mendLigatures(read: string, inkWords: number): string {
  let surplus = read.split(/\s+/).length - inkWords;
  return read.replace(/(?<!-)(f[il]|(?<!\p{L})fil) (?=\p{Ll}{2})/gu, (split, ligature: string) =>
    surplus-- > 0 ? ligature : split,
  );
}
