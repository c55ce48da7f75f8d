import { expect, test } from 'vitest';
import { Grammar } from '../../../server/models/granite/grammar';

// A token is its own spelling here.
const grammar = new Grammar({ spelling: (token) => (/^<.+>$/.test(token ?? '') ? token : undefined) });
const header = (top) => ['<text>', ...`< loc _ 10 >< loc _ ${top} >< loc _ 90 >< loc _ 99`.split(' ')];
const element = (top) => [...header(top), '>', 'words', '</text>', '\n'];

test('a page is complete at its closing tag, and truncated if the model ends before it', () => {
  expect(grammar.stopPage(['<doctag>', ...element(1)])).toBeUndefined();
  expect(grammar.stopPage(['<doctag>', ...element(1), '</doctag>'])).toEqual({ ending: 'complete', drop: 0 });
  expect(grammar.stopPage(['<doctag>', ...header(1), '>', 'wor', '<|end_of_text|>'])).toEqual({
    ending: 'truncated',
    drop: 1,
  });
});

test('a page that opens one box a third time has looped, and loses its repeats', () => {
  const once = ['<doctag>', ...element(1), ...element(2)];
  expect(grammar.stopPage([...once, ...header(1)])).toBeUndefined();
  const looped = [...once, ...element(1), ...element(2), ...header(1)];
  expect(grammar.stopPage(looped)).toEqual({ ending: 'repetition', drop: looped.length - once.length });
});

test('a fork ends with its element', () => {
  expect(grammar.stopFork(['<otsl>', '<fcel>'])).toBeUndefined();
  expect(grammar.stopFork(['<otsl>', '</otsl>'])).toEqual({ ending: 'complete', drop: 0 });
  expect(grammar.stopFork(['<otsl>', '<caption>'])).toEqual({ ending: 'complete', drop: 1 });
});
