// The text of generated screenshots: pieces of programs and terminal sessions, with names and numbers filled in by chance.

/** In a template, ‹a› is a name, ‹A› a type's name, ‹K› a constant's, ‹n› a number, ‹h› a hash and ‹w› a few words. */
const TEMPLATES = {
  python: [
    'import os, sys\nfrom ‹a›.‹a› import ‹A›, ‹K›',
    'class ‹A›(‹A›):\n    """‹w›."""\n\n    def __init__(self, ‹a›=None, *args, **kwargs):\n        super().__init__(**kwargs)\n        self._‹a› = ‹a› or {}\n        self.‹a› = [0] * ‹n›',
    'def ‹a›(‹a›: list[int], ‹a›: float = 0.‹n›) -> dict:\n    # ‹w›\n    for i, l in enumerate(‹a›):\n        if l % ‹n› == 0 and i != 1:\n            yield f\'{i:02d}: {l!r}\'\n        elif l >= ‹K›:\n            raise ValueError("‹w›")',
    "if __name__ == '__main__':\n    with open('‹a›.csv', 'r') as f:\n        ‹a› = re.sub(r'^\\s+|[^\\w-]$', '', f.read())\n    print(‹a›[1:-1], ‹n› // 10, sep='\\t')",
    '@functools.lru_cache(maxsize=‹n›)\ndef ‹a›(x, y):\n    try:\n        return (x ** 2 + y) / ‹n›  # O(n log n)\n    except (IOError, OSError) as e:\n        log.error("%s: %d", e, ‹n›)',
  ],
  typescript: [
    "import { ‹a›, type ‹A› } from '../‹a›/index.js';\nconst ‹K› = 0x‹h›;",
    'export interface ‹A›<T> {\n  id: number | null;\n  ‹a›?: Array<T>;\n  readonly ‹a›: string[];\n}',
    'export async function ‹a›(url: string): Promise<void> {\n  // ‹w›\n  const ‹a› = await fetch(`${url}/v1/‹a›?limit=‹n›`);\n  if (!‹a›.ok || ‹a›.status !== 200) {\n    throw new Error("‹w›");\n  }\n}',
    "const ‹a› = ‹a›\n  .filter((el) => el.‹a› >= ‹n› && el.id === 1)\n  .map(({ ‹a›, ...rest }) => rest?.‹a› ?? '');",
    '/**\n * ‹w›.\n */\nfor (let i = 0; i <= ‹n›; i++) {\n  ‹a›[i] += i % 2 ? -1 : ‹n›.5;\n}',
  ],
  c: [
    '#include <stdio.h>\n#define ‹K› (1UL << ‹n›)',
    'static int ‹a›(const char *‹a›, size_t len)\n{\n    /* ‹w› */\n    uint8_t buf[‹n›] = {0};\n    if (len == 0 || ‹a› == NULL)\n        return -EINVAL;\n    return buf[len - 1] & ~0x‹h›;\n}',
    'typedef struct ‹a› {\n    struct ‹a› *next;\n    unsigned long  ‹a›;   // ‹w›\n} ‹A›;',
    'while ((c = getc(fp)) != EOF) {\n    p->‹a› |= c == \'\\0\' ? O_RDONLY : ‹K›;\n    printf("%-10s %lu\\n", p->‹a›, ‹n›L);\n}',
  ],
  rust: [
    'use std::collections::{HashMap, ‹A›};\nconst ‹K›: u64 = ‹n›_000;',
    "#[derive(Debug, Clone)]\npub struct ‹A›<'a> {\n    ‹a›: &'a str,\n    ‹a›: Option<Vec<u8>>,\n}",
    'impl ‹A› {\n    /// ‹w›\n    pub fn ‹a›(&mut self) -> io::Result<()> {\n        let n = self.‹a›.iter().map(|x| x * ‹n›).sum::<i32>();\n        println!("{:?} {}", n, ‹K›);\n        Ok(())\n    }\n}',
    'match ‹a›.get(0..=‹n›) {\n    Some(v) if v.len() > 1 => ‹a›(v)?,\n    _ => unreachable!(),\n}',
  ],
  sql: [
    "-- ‹w›\nSELECT o.id, COUNT(*) AS ‹a›, SUM(l.‹a›) / ‹n›.0\nFROM ‹a› o\n  LEFT JOIN ‹a› l ON l.‹a› = o.id\nWHERE o.‹a› <> 'OPEN' AND l.‹a› LIKE '%‹a›_'\nGROUP BY 1 ORDER BY 2 DESC LIMIT ‹n›;",
    'CREATE TABLE ‹a› (\n    id         BIGINT PRIMARY KEY,\n    ‹a› VARCHAR(‹n›) NOT NULL,\n    ‹a› DECIMAL(10, 2) DEFAULT 0\n);',
    "INSERT INTO ‹a› (id, ‹a›) VALUES (‹n›, '‹h›');\nUPDATE ‹a› SET ‹a› = ‹a› || '-' WHERE id IN (‹n›, ‹n›);",
  ],
  shell: [
    '$ git log --oneline -n 2\n‹h› ‹w›\n‹h› ‹w›',
    'dev@‹a›:~/‹a›$ ls -l | grep -v "^d"\n-rw-r--r-- 1 dev dev  ‹n› Oct 10 09:41 ‹a›.py\n-rwxr-xr-x 1 dev dev  ‹n› Jul  1 17:05 __‹a›__.sh',
    '$ python -m ‹a› --dry-run\nTraceback (most recent call last):\n  File "/usr/lib/‹a›/__init__.py", line ‹n›, in <module>\n    ‹a›(‹a›[0])\nKeyError: \'‹K›\'',
    'C:\\Users\\‹a›> set ‹K›=‹n›\n[INFO] 2024-01-10 10:01:‹n› ‹w›...\n[WARN] GET http://10.0.1.‹n›:8080/‹a›?id=‹h›',
    '$ for f in *.log; do echo "${f%.*}" >> ~/‹a›.txt; done 2>&1\n$ export ‹K›=`cat ‹a›.key`',
  ],
};

export type Language = keyof typeof TEMPLATES;
export const LANGUAGES = Object.keys(TEMPLATES) as Language[];

// prettier-ignore
const WORDS = [
  'all', 'buffer', 'cell', 'config', 'count', 'field', 'file', 'fill', 'flag', 'id', 'index', 'io', 'item', 'job', 'key', 'label',
  'limit', 'line', 'list', 'load', 'max', 'node', 'offset', 'old', 'order', 'pool', 'query', 'queue', 'row', 'size', 'sum', 'token',
  'total', 'url', 'user', 'value', 'view', 'width', 'zone', 'utf8', 'sha1', 'v2',
];

/** A listing of at least this many lines. */
export function listingIn(language: Language, lines: number, random: () => number): string[] {
  const pick = <T>(items: readonly T[]): T => items[Math.floor(random() * items.length)];
  const words = (most: number): string[] => Array.from({ length: 1 + Math.floor(random() * most) }, () => pick(WORDS));
  const capital = (word: string): string => word[0].toUpperCase() + word.slice(1);
  const fillers: Record<string, () => string> = {
    a: () => (language === 'typescript' ? pick(WORDS) + words(2).slice(1).map(capital).join('') : words(2).join('_')),
    A: () => words(2).map(capital).join(''),
    K: () => words(2).join('_').toUpperCase(),
    n: () => String(Math.floor(10 ** (3 * random()))),
    h: () => Math.floor(2 ** 24 + random() * (2 ** 28 - 2 ** 24)).toString(16),
    w: () => capital([...words(2), pick(['the', 'of a', 'is', 'for each']), ...words(2)].join(' ')),
  };
  const listing: string[] = [];
  while (listing.length < lines) {
    if (listing.length > 0 && (language !== 'shell' || random() < 0.3)) listing.push('');
    listing.push(
      ...pick(TEMPLATES[language])
        .replace(/‹(.)›/g, (_, sort: string) => fillers[sort]())
        .split('\n'),
    );
  }
  return listing;
}
