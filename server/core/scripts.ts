/** The OCR engine lacks these, so Tesseract reads them. Vietnamese counts as one, since the engine loses its accents. */
export const SCRIPTS = ['Cyrillic', 'Greek', 'Korean', 'Arabic', 'Hebrew', 'Devanagari', 'Thai', 'Vietnamese'] as const;

export type Script = (typeof SCRIPTS)[number];

/** The letters that tell each script from plain Latin. */
export const LETTER_OF: Record<Script, RegExp> = {
  Cyrillic: /\p{sc=Cyrillic}/u,
  Greek: /\p{sc=Greek}/u,
  Korean: /\p{sc=Hangul}/u,
  Arabic: /\p{sc=Arabic}/u,
  Hebrew: /\p{sc=Hebrew}/u,
  Devanagari: /\p{sc=Devanagari}/u,
  Thai: /\p{sc=Thai}/u,
  Vietnamese: /[àáâãèéêìíòóôõùúýăđĩũơư\u1EA0-\u1EF9]/iu,
};

/**
 * What the script classifier tells apart, in the order of its outputs. `Latin` takes in digits, formulas and handwriting, and `Han`
 * Japanese. `other` is a script that nothing reads, and `inverted` is any writing that is upside down.
 */
export const LOOKS = [...SCRIPTS, 'Latin', 'Han', 'other', 'noise', 'inverted'] as const;

export type Look = (typeof LOOKS)[number];
