/** The length of the longest common subsequence. */
function commonLength<T>(a: ArrayLike<T>, b: ArrayLike<T>): number {
  const row = new Int32Array(b.length + 1);
  for (let i = 0; i < a.length; i++) {
    for (let j = 0, diagonal = 0; j < b.length; j++) {
      const above = row[j + 1];
      row[j + 1] = a[i] === b[j] ? diagonal + 1 : Math.max(above, row[j]);
      diagonal = above;
    }
  }
  return row[b.length];
}

/** Gives one less the share of items that must be inserted or deleted. */
export function indelSimilarity<T>(a: ArrayLike<T>, b: ArrayLike<T>): number {
  const total = a.length + b.length;
  return total === 0 ? 1 : 1 - (total - 2 * commonLength(a, b)) / total;
}

/** The F1 of two multisets. */
export function f1(label: readonly string[], prediction: readonly string[]): number {
  const left = new Map<string, number>();
  for (const item of label) left.set(item, (left.get(item) ?? 0) + 1);
  const shared = prediction.filter((item) => left.set(item, (left.get(item) ?? 0) - 1).get(item)! >= 0);
  return (2 * shared.length) / Math.max(1, label.length + prediction.length);
}
