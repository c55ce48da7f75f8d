// What the cell network can find in a cell. A change needs new weights.

/** This stands for anything else: another script, an icon, or type that is off the grid. */
export const OTHER = '\uFFFD';
export const ASCII = String.fromCharCode(...Array.from({ length: 94 }, (_, at) => 33 + at));
export const ACCENTED = 'àáâãäçèéêíñóôöúüß';
export const TYPOGRAPHIC = '‘’“”…•°©£€×';
export const BOX_DRAWING = '─│┌┐└┘├┤┬┴┼';
export const SYMBOLS = '✓✗→←❯➜●';

/** The network's classes, in the order of its outputs. */
export const ALPHABET = [...` ${OTHER}${ASCII}${ACCENTED}${TYPOGRAPHIC}${BOX_DRAWING}${SYMBOLS}`];
