/** Counts edits of code points. A `replacement` cost of 2 counts only insertions and deletions. */
export function editDistance(first: string, second: string, replacement: 1 | 2): number {
  const [a, b] = [first, second].map((text) => Int32Array.from(text, (character) => character.codePointAt(0)!));
  const row = new Int32Array(b.length + 1).map((_, index) => index);
  for (let i = 0; i < a.length; i++) {
    let diagonal = row[0]++;
    for (let j = 0; j < b.length; j++) {
      const replaced = diagonal + (a[i] === b[j] ? 0 : replacement);
      diagonal = row[j + 1];
      row[j + 1] = Math.min(replaced, diagonal + 1, row[j] + 1);
    }
  }
  return row[b.length];
}

export interface Tree {
  /** Nodes of different kinds cost 1 to swap, and nodes of one kind the normalised distance of their texts. */
  kind: string;
  text: string;
  children: Tree[];
}

/** Zhang and Shasha's algorithm. */
export function treeDistance(first: Tree, second: Tree): number {
  const [a, b] = [postorder(first), postorder(second)];
  const trees = a.nodes.map(() => new Float64Array(b.nodes.length));
  for (const rootA of a.keyRoots) {
    for (const rootB of b.keyRoots) {
      const [leftA, leftB] = [a.leftmost[rootA], b.leftmost[rootB]];
      const forests = Array.from({ length: rootA - leftA + 2 }, (_, x) =>
        new Float64Array(rootB - leftB + 2).map((_, y) => x + y),
      );
      for (let i = leftA, x = 1; i <= rootA; i++, x++) {
        for (let j = leftB, y = 1; j <= rootB; j++, y++) {
          const areTrees = a.leftmost[i] === leftA && b.leftmost[j] === leftB;
          const matched = areTrees
            ? forests[x - 1][y - 1] + swapCost(a.nodes[i], b.nodes[j])
            : forests[a.leftmost[i] - leftA][b.leftmost[j] - leftB] + trees[i][j];
          forests[x][y] = Math.min(matched, forests[x - 1][y] + 1, forests[x][y - 1] + 1);
          if (areTrees) trees[i][j] = forests[x][y];
        }
      }
    }
  }
  return trees[a.nodes.length - 1][b.nodes.length - 1];
}

function swapCost(a: Tree, b: Tree): number {
  if (a.kind !== b.kind) return 1;
  return a.text === b.text ? 0 : editDistance(a.text, b.text, 1) / Math.max([...a.text].length, [...b.text].length);
}

function postorder(root: Tree): { nodes: Tree[]; leftmost: number[]; keyRoots: number[] } {
  const nodes: Tree[] = [];
  const leftmost: number[] = [];
  const visit = (node: Tree): void => {
    const first = nodes.length;
    node.children.forEach(visit);
    nodes.push(node);
    leftmost.push(first);
  };
  visit(root);
  return { nodes, leftmost, keyRoots: [...nodes.keys()].filter((at) => leftmost.lastIndexOf(leftmost[at]) === at) };
}
