import type { Box } from '../../core/geometry';
import type { BranchRequest } from '../../decode/branch';
import { minBy } from '../../util/collections';
import type { Vocabulary } from '../reading/vocabulary';
import { ELEMENTS, LISTS, numberTokens, readTag } from './elements';
import type { FreeInk } from './freeInk';

const MAX_LIST_DEPTH = 6;

export interface LaidRegion {
  name: string;
  /** The box is on the grid. */
  box: Box;
  /** The index of its first fork token. */
  at: number;
}

/**
 * The layout branch writes DocTags with fork tokens for each region's content. The model only chooses among the tags
 * and numbers that may come next, and all else is forced, so the layout is always well formed.
 * `fork` is told of each region as soon as its box is known, and may give it a child.
 */
export function layoutBranch(
  vocabulary: Vocabulary,
  ink: FreeInk,
  forkTokens: readonly number[],
  fork: (region: LaidRegion) => BranchRequest | undefined,
): Pick<BranchRequest, 'steer' | 'continuation'> {
  /** The lists and the elements that are open, outermost first. */
  const open: string[] = [];
  /** The header that is being written. */
  let header: { name: string; numbers: number[] } | undefined;

  function nextTags(): string[] {
    const inside = open.at(-1) ?? 'doctag';
    const lists = open.length < MAX_LIST_DEPTH ? LISTS : [];
    const names = takesCaption(inside) ? ['caption'] : [...ELEMENTS.keys(), ...lists];
    return [`</${inside}>`, ...(ink.isEmpty ? [] : names.map((name) => `<${name}>`))];
  }

  /** Closes the innermost element, and gives the tokens that follow its closing tag. */
  function close(): number[] {
    open.pop();
    return takesCaption(open.at(-1) ?? '') ? [] : vocabulary.encode('\n');
  }

  return {
    steer(_, __, logits) {
      const likeliest = (tokens: readonly number[]): number => minBy(tokens, (token) => -logits.of(token))!;
      if (!header) return likeliest(nextTags().map((tag) => vocabulary.tag(tag)));
      return ink.chooseNumber(header.name, header.numbers, likeliest(numberTokens(vocabulary)), logits);
    },
    continuation(tokens) {
      const token = tokens[tokens.length - 1];
      if (!header) {
        const { name, closes } = readTag(vocabulary.spelling(token)!);
        if (closes) return { forced: close() };
        open.push(name);
        if (LISTS.has(name)) return { forced: [] };
        header = { name, numbers: [] };
        return { forced: vocabulary.encode('<loc_') };
      }
      const { name, numbers } = header;
      if (numbers.push(numberTokens(vocabulary).indexOf(token)) < 4) return { forced: vocabulary.encode('><loc_') };
      header = undefined;
      const box: Box = [numbers[0], numbers[1], numbers[2], numbers[3]];
      ink.take(name, box);
      const closing = takesCaption(name) ? [] : [vocabulary.tag(`</${name}>`), ...close()];
      return { forced: [...forkTokens, ...closing], child: fork({ name, box, at: tokens.length }) };
    },
  };
}

function takesCaption(name: string): boolean {
  return ['table', 'figure', 'code'].includes(ELEMENTS.get(name) ?? '');
}
