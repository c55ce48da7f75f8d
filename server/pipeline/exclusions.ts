// Decides what the search of a folder leaves out, by the editor's `files.exclude` and by `.gitignore` files.
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, join, parse, relative, resolve, sep } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { Minimatch } from 'minimatch';
import type { Exclusions } from '../api/plan';

interface Glob {
  root: string;
  pattern: Minimatch;
  sibling?: string;
}

interface Gitignore {
  root: string;
  rules: Ignore;
}

/** The rules that hold inside one folder. */
export class Filter {
  private constructor(
    private readonly globs: readonly Glob[],
    /** The outermost comes first. */
    private readonly gitignores: readonly Gitignore[],
  ) {}

  /** Gathers the rules from around a folder. The user chose it, so a `.gitignore` that leaves out all of it does not count. */
  static async around(folder: string, exclusions: readonly Exclusions[]): Promise<Filter> {
    const globs = exclusions.flatMap(({ root, globs }) =>
      Object.entries(globs).flatMap(([glob, rule]): Glob | [] => {
        const pattern = new Minimatch(glob.replace(/\/$/, ''), { dot: true, nonegate: true, nocomment: true });
        return rule ? { root, pattern, sibling: rule === true ? undefined : rule.when } : [];
      }),
    );
    const gitignores = (await Promise.all(foldersUpToRepository(resolve(folder)).map(gitignoreIn))).flat();
    return new Filter(
      globs.filter((glob) => !matches(glob, join(folder, 'any'), true)),
      gitignores.filter(({ root, rules }) => !rules.ignores(`${below(root, folder)}/`)),
    );
  }

  /** Adds the folder's own `.gitignore`. */
  async inside(folder: string): Promise<Filter> {
    return new Filter(this.globs, [...this.gitignores, ...(await gitignoreIn(folder))]);
  }

  excludes(path: string, isFolder: boolean): boolean {
    if (this.globs.some((glob) => matches(glob, path, isFolder))) return true;
    const verdicts = this.gitignores.map(({ root, rules }) => rules.test(below(root, path) + (isFolder ? '/' : '')));
    return verdicts.findLast(({ ignored, unignored }) => ignored || unignored)?.ignored ?? false;
  }
}

const below = (root: string, path: string): string => relative(root, path).replaceAll(sep, '/');

function matches({ root, pattern, sibling }: Glob, path: string, isFolder: boolean): boolean {
  const name = below(root, path);
  // In the editor, `a/**` hides the folder `a` too.
  if (name.startsWith('../') || !pattern.match(isFolder ? `${name}/` : name)) return false;
  return (
    !sibling ||
    existsSync(
      join(
        dirname(path),
        sibling.replace('$(basename)', () => parse(path).name),
      ),
    )
  );
}

/** Lists the folders above this one, from its repository's top down. Outside a repository there are none. */
function foldersUpToRepository(folder: string): string[] {
  const above: string[] = [];
  for (let at = folder; !existsSync(join(at, '.git')); above.unshift(at)) {
    if (dirname(at) === at) return [];
    at = dirname(at);
  }
  return above;
}

async function gitignoreIn(root: string): Promise<Gitignore[]> {
  const text = await readFile(join(root, '.gitignore'), 'utf8').catch(() => undefined);
  return text === undefined ? [] : [{ root, rules: ignore({ allowRelativePaths: true }).add(text) }];
}
