import { DEFAULT_MODEL } from '../../server/api/options';
import { markdownTable } from './report';

export type Part = 'forks' | 'dflash';

/** What a trainer writes as run.json. */
export interface Run {
  data: Record<string, number>;
  recipe: Record<string, number | number[]>;
  figures: Record<string, number>;
}

const PARTS: Record<Part, { title: string; about: string; trainer: string }> = {
  forks: {
    title: 'Fork embeddings and the layout adapter',
    about: `\`forks.weight\` holds the embeddings that stand for a region's content in the layout branch. \`layers.N.down\` and \`layers.N.up\`
are a low-rank adapter beside each MLP, which acts on that branch's rows alone. The loss is the divergence from the serial reading's
probabilities at each tag and each edge of a box.`,
    trainer: 'train_forks.py',
  },
  dflash: {
    title: 'DFlash drafter',
    about: `It has the published checkpoint format, and one more key in \`config.json\`: \`draft_token_ids\`, the only tokens that it drafts.
The loss is cross-entropy on blocks at random anchors, weighted by position. The model verifies every draft.`,
    trainer: 'train_drafter.py',
  },
};

const MEANINGS: Record<string, string | undefined> = {
  pages: 'Pages trained on',
  tokens: 'Their tokens',
  anchors: 'Their anchors',
  choices: 'Their tags and edges',
  probe_pages: 'Unseen generated pages, for the figures below',
  divergence: 'Mean divergence, in nats',
  tags: "Tags that are the serial reading's, given its earlier choices",
  edges: "Edges within 4 steps in 500 of the serial reading's",
  first: 'First drafts that are right, outside headers',
  first_probability: 'The mean probability that it gives them',
  first_of_three: 'The right token is among its best three',
  accepted: 'Drafts accepted in a row, with no tree',
};

export function cardOf(part: Part, { data, recipe, figures }: Run): string {
  const { title, about, trainer } = PARTS[part];
  const options = Object.entries(recipe).map(
    ([name, value]) => `--${name.replaceAll('_', '-')} ${[value].flat().join(' ')}`,
  );
  const rows = Object.entries({ ...data, ...figures }).map(([name, value]) => [
    MEANINGS[name] ?? name,
    value.toLocaleString('en'),
  ]);
  return `# ${title}

For ${DEFAULT_MODEL}, whose own weights stay frozen.
${about}

The data is that model's own serial readings of real and generated pages, mostly in English, so it is model-labelled.
NOTICE.md credits the pages and their text. No benchmark page was trained on.

The recipe, with its seed, as options of \`training/heads/${trainer}\`:

\`\`\`text
${options.join(' ')}
\`\`\`

${markdownTable(['', 'Figure'], rows)}
`;
}
