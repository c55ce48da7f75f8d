// A weak model writes fluent nonsense, which no check of one reply can see. So it first translates two samples and back.
import type { TaskFlag } from '../../api/taskResult';
import { shareOf } from '../../util/collections';
import type { Speaker } from './speaker';
import { translateText } from './translate';

/** One is not in English, so that English is tested too. Each of `words` has the usual English spellings of one word. */
const SAMPLES = [
  {
    text: 'The old doctor opened the window, and her daughter drank cold milk.',
    words: [/old|elder/, /doctor|physician/, /open/, /window/, /daughter/, /dr[aiu]nk/, /cold|cool|chill/, /milk/],
  },
  {
    text: 'Mi hermano compró tres manzanas rojas y un caballo negro en el mercado.',
    words: [/brother/, /bought|buy|purchas/, /three|3/, /apple/, /\bred/, /horse/, /black/, /market|bazaar/],
  },
];
/** A sound model may lose a word or two on the way, where a language has no exact match. */
const MIN_KEPT_WORDS = 0.75;
const BACK = 'English';

/** Gives a flag if the model can't translate into `language`. `page` is the one whose progress is shown. */
export async function doubtOnModel(language: string, speaker: Speaker, page: number): Promise<TaskFlag | undefined> {
  for (const { text, words } of SAMPLES) {
    const there = await translateText(text, language, speaker, page);
    const back = there && (await translateText(there, BACK, speaker, page));
    if (back && shareOf(words, (word) => word.test(back.toLowerCase())) >= MIN_KEPT_WORDS) continue;
    const outcome = back ? `came back in ${BACK} as "${back}"` : 'got no sound translation';
    return {
      code: 'uncertain',
      message: `This translation can't be trusted, since the model failed a test of ${language}: "${text}" ${outcome}. Use a larger model.`,
    };
  }
  return undefined;
}
