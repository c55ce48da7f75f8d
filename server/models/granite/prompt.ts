import { splitRows } from '../../../kernels/linear';
import type { Target } from '../../decode/kvCache';
import type { Vocabulary } from '../reading/vocabulary';
import { ROWS_A_TILE } from './graphs';

const IMAGE_TAG = '<image>';
export const PARSE = 'Convert this page to docling.';

/** The prompt for such a grid has the tile twice, the second time as the view of the whole page. */
export const ONE_TILE = { rows: 1, columns: 1 };

interface Grid {
  rows: number;
  columns: number;
}

/** The prompt's embeddings, with the tiles' features in the places of its `<image>` tokens. */
export function promptRows(
  vocabulary: Vocabulary,
  grid: Grid,
  features: readonly Float32Array[],
  target: Target,
  instruction?: string,
): Float32Array[] {
  const image = vocabulary.tag(IMAGE_TAG);
  const imageRows = features.flatMap((tile) => splitRows(tile, target.width));
  return promptTokens(vocabulary, grid, instruction).map((token) =>
    token === image ? imageRows.shift()! : target.embed(token),
  );
}

/** The publisher's chat template for one page. */
export function promptTokens(vocabulary: Vocabulary, grid: Grid, instruction = PARSE): number[] {
  const tag = (spelling: string): number => vocabulary.tag(spelling);
  const text = (words: string): number[] => vocabulary.encode(words);
  const turn = (role: string): number[] => [tag('<|start_of_role|>'), ...text(role), tag('<|end_of_role|>')];
  const border = tag('<fake_token_around_image>');
  const tile = (label: string): number[] => [border, tag(label), ...Array<number>(ROWS_A_TILE).fill(tag(IMAGE_TAG))];

  const tokens = turn('user');
  for (let row = 1; row <= grid.rows; row++) {
    for (let column = 1; column <= grid.columns; column++) tokens.push(...tile(`<row_${row}_col_${column}>`));
    tokens.push(...text(row < grid.rows ? '\n' : '\n\n'));
  }
  tokens.push(...tile('<global-img>'), border, ...text(instruction));
  return [...tokens, tag('<|end_of_text|>'), ...text('\n'), ...turn('assistant')];
}
