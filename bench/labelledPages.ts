import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { hasReadableExtension } from '../server/api/sourceNames';

export interface LabelledPage {
  /** The file's name, up to its last dot. */
  name: string;
  path: string;
  label: string;
  /** Its index among all the folder's pages. */
  index: number;
}

/** Pages lie in `folder`, or in its `pdfs/` or `images/`; labels in its `markdown/`. A PDF goes before an image of its name. */
export function labelledPages(folder: string, every: number): LabelledPage[] {
  const places = ['pdfs', 'images', '.'].map((name) => join(folder, name)).filter((place) => existsSync(place));
  const pages = new Map<string, LabelledPage>();
  for (const place of places) {
    for (const file of readdirSync(place).filter(hasReadableExtension).sort()) {
      const name = file.replace(/\.[^.]+$/, '');
      const label = join(folder, 'markdown', `${name}.md`);
      if (existsSync(label) && (!pages.has(name) || file.endsWith('.pdf')))
        pages.set(name, { name, path: join(place, file), label, index: pages.get(name)?.index ?? pages.size });
    }
  }
  const chosen = [...pages.values()].filter((_, index) => index % every === Math.floor(every / 2));
  if (chosen.length === 0) throw new Error(`${folder} gives no page with a label in markdown/`);
  return chosen;
}
