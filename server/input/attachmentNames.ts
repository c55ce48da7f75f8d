// Characters.
const MAX_LENGTH = 200;
// What could steer a terminal, reverse the text around it, or pass for one of Pagefork's own marks.
const UNSHOWN = /[\p{Cc}\p{Cs}\p{Bidi_Control}\p{Noncharacter_Code_Point}\s]+/gu;

/** An attachment's name as one short line. It is only ever shown, and never used as a path. */
export function shownName(name: string): string {
  const characters = [...name.replace(UNSHOWN, ' ').trim()];
  if (characters.length <= MAX_LENGTH) return characters.join('') || 'unnamed';
  // Its end says what kind of file it is.
  return [...characters.slice(0, MAX_LENGTH / 2), '…', ...characters.slice(-MAX_LENGTH / 2)].join('');
}
