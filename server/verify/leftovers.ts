import { boxAround, shareInside, union, type Box } from '../core/geometry';
import { lineOf, wordsOf } from '../core/lines';
import type { DraftBlock, PageAnalysis } from '../core/analysis';
import { redraft } from './redraft';
import type { Candidate } from './candidate';

/** Puts each analysis block that still has words after the region that holds the words before it. */
export function withLeftovers(found: readonly Candidate[], analysis: PageAnalysis): Candidate[] {
  const read = withOuterLabels(found, analysis);
  const subjects = [...read];
  const owners = new Map(read.flatMap((subject) => wordsOf(subject.draft.lines).map((word) => [word, subject])));
  let previous: Candidate | undefined;
  for (const block of analysis.blocks) {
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
    const isCovered = read.some(({ draft }) =>
      draft.kind === 'figure' ? isSameFigure(draft.box, block.box) : shareInside(draft.box, block.box) > 0.4,
    );
    if (block.lines.length === 0) return isCovered ? undefined : block;
    if (wordsOf(lines).length === wordsOf(block.lines).length) return block;
    if (lines.length === 0) return undefined;
    const box = block.kind === 'figure' && !isCovered ? union([block.box, boxAround(lines)]) : boxAround(lines);
    const isScrap = block.kind === 'table' ? lines.length < 6 : block.kind === 'figure' && isCovered;
    return redraft(isScrap ? { ...block, kind: 'text', text: '', box } : { ...block, box }, lines, analysis);
  }
}

/** A figure of the model's takes the words that are left of a figure of the analysis's under it. */
function withOuterLabels(found: readonly Candidate[], analysis: PageAnalysis): Candidate[] {
  const subjects = [...found];
  const taken = new Set(found.flatMap(({ draft }) => wordsOf(draft.lines)));
  for (const { kind, box, lines } of analysis.blocks) {
    const free = lines.filter(({ words }) => !words.some((word) => taken.has(word)));
    const at = subjects.findIndex(({ draft }) => draft.kind === 'figure' && isSameFigure(draft.box, box));
    if (kind !== 'figure' || free.length === 0 || at < 0) continue;
    const { draft, readings } = subjects[at];
    subjects[at] = { draft: redraft(draft, [...draft.lines, ...free], analysis), readings };
  }
  return subjects;
}

function isSameFigure(read: Box, analysed: Box): boolean {
  return shareInside(read, analysed) > 0.4 || shareInside(analysed, read) > 0.6;
}
