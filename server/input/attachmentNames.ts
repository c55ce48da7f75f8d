const MAX_CHARACTERS = 200;
// These could steer a terminal, reverse the text around it, or pass for one of Pagefork's own marks.
const UNSAFE_CHARACTERS = /[\p{Cc}\p{Cs}\p{Bidi_Control}\p{Noncharacter_Code_Point}\s]+/gu;

/** Makes one short line of an attachment's name. That is only ever shown, and never used as a path. */
export function shownName(name: string): string {
  const characters = [...name.replace(UNSAFE_CHARACTERS, ' ').trim()];
  if (characters.length <= MAX_CHARACTERS) return characters.join('') || 'unnamed';
  // The middle is cut, because the end says what kind of file it is.
  return [...characters.slice(0, MAX_CHARACTERS / 2), '…', ...characters.slice(-MAX_CHARACTERS / 2)].join('');
}
