import { DEFAULT_OPTIONS } from '../../server/api/options';
import { UNMONITORED } from '../../server/api/progress';
import { ELEMENTS, LISTS, numberTokens, openLocations } from '../../server/models/granite/elements';
import { DECODER } from '../../server/models/granite/graphs';
import { obtainModel } from '../../server/models/store/store';
import { loadVocabulary } from '../../server/models/reading/vocabulary';
import type { Corpus } from '../generator/writer';

/** What the Python trainers need to know of the model and its tokens, so that they repeat none of it. */
export async function modelFacts(corpus: Corpus): Promise<object> {
  const paths = await obtainModel(DEFAULT_OPTIONS.model, {}, UNMONITORED);
  const vocabulary = await loadVocabulary(paths['tokenizer.json']);
  const tags = (names: Iterable<string>, slash: string): number[] =>
    [...names].map((name) => vocabulary.tag(`<${slash}${name}>`));
  const corpusCounts: Record<number, number> = {};
  for (const sentence of [...corpus.encyclopedia, ...corpus.addresses].flat()) {
    for (const token of vocabulary.encode(` ${sentence}`)) corpusCounts[token] = (corpusCounts[token] ?? 0) + 1;
  }
  const structure = [...ELEMENTS.keys(), ...LISTS, 'doctag'];
  return {
    weights: paths['model.safetensors'],
    decoder: DECODER,
    openings: tags(ELEMENTS.keys(), ''),
    structure: [...tags(structure, ''), ...tags(structure, '/')],
    numbers: numberTokens(vocabulary),
    emptyHeader: vocabulary.encode(openLocations([0, 0, 0, 0])),
    placeholder: ['>', '...'].flatMap(vocabulary.encode),
    maskToken: vocabulary.tag('<|pad|>'),
    corpusCounts,
  };
}
