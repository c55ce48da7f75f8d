import { boxAround, shareInside, union } from '../document/geometry';
import { lineOf, wordsOf } from '../document/lines';
import type { DraftBlock, Survey } from '../document/survey';
import { redraft } from './redraft';
import type { Subject } from './settle';

/** Puts each survey block that still has words after the region that holds the words before it. */
export function withLeftovers(read: readonly Subject[], survey: Survey): Subject[] {
  const subjects = [...read];
  const owners = new Map(read.flatMap((subject) => wordsOf(subject.draft.lines).map((word) => [word, subject])));
  let previous: Subject | undefined;
  for (const block of survey.blocks) {
    const draft = leftOf(block);
    const last = wordsOf(block.lines)
      .map((word) => owners.get(word))
      .findLast(Boolean);
    const opensBlock = block.lines.length === 0 || !owners.has(block.lines[0].words[0]);
    if (draft) {
      const before = opensBlock ? previous : last;
      previous = { draft, readings: [] };
      subjects.splice(
        draft.kind === 'footer' ? subjects.length : before ? subjects.indexOf(before) + 1 : 0,
        0,
        previous,
      );
    }
    if (last && (opensBlock || !draft) && !/header|footer/.test(last.draft.kind)) previous = last;
  }
  return subjects;

  function leftOf(block: DraftBlock): DraftBlock | undefined {
    const lines = block.lines.flatMap(({ words, angle }) => {
      const free = words.filter((word) => !owners.has(word));
      return free.length > 0 ? lineOf(free, angle) : [];
    });
    const isCovered = read.some(
      ({ draft }) =>
        shareInside(draft.box, block.box) > 0.4 || (draft.kind === 'figure' && shareInside(block.box, draft.box) > 0.6),
    );
    if (block.lines.length === 0) return isCovered ? undefined : block;
    if (wordsOf(lines).length === wordsOf(block.lines).length) return block;
    if (lines.length === 0) return undefined;
    const box = block.kind === 'figure' && !isCovered ? union([block.box, boxAround(lines)]) : boxAround(lines);
    const isScrap = block.kind === 'table' ? lines.length < 6 : block.kind === 'figure' && isCovered;
    return redraft(isScrap ? { ...block, kind: 'text', text: '', box } : { ...block, box }, lines, survey);
  }
}
