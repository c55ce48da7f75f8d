import type { Page } from '../core/page';
import { FLAG_COMMENT_START, flagComments } from './flagComments';
import { splitFrontMatter } from './frontMatter';

/**
 * Returns a test of whether a line of `text` is an annotation: a part of the front matter, or the comment on a flag of these
 * pages. A comment that the user has changed is the user's text.
 */
export function annotationTest(pages: readonly Page[], text: string): (line: string, index: number) => boolean {
  const { length } = splitFrontMatter(text).lines;
  const closingFence = length > 0 ? length + 1 : -1;
  const flagged = text.includes(FLAG_COMMENT_START) ? pages : [];
  const comments = new Set(flagged.flatMap((page) => page.regions.flatMap((region) => flagComments(page, region))));
  return (line, index) => index <= closingFence || (comments.size > 0 && comments.has(line));
}
