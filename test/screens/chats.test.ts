import { expect, test } from 'vitest';
import { grow } from '../../server/core/geometry';
import { isChat } from '../../server/layout/screens/chats';
import { analyseWith, lineAt } from '../support/analysis';

const textsOf = ({ blocks }) => blocks.map(({ text }) => text);
const headed = (messages) =>
  messages.flatMap(([name, time, text], at) => [
    lineAt(300, 20 + 80 * at, name),
    lineAt(410, 20 + 80 * at, time),
    lineAt(300, 48 + 80 * at, text),
  ]);

test('each message follows its speaker, and a side bar stays out of them', () => {
  const messages = [
    ['Ana Ruiz', '10:02 AM', 'Is the build green again?'],
    ['Tom Baker', '10:04 AM', 'Not yet'],
    ['Ana Ruiz', '10:05 AM', 'Shall we move the release?'],
  ];
  expect(textsOf(analyseWith([lineAt(20, 128, 'general'), ...headed(messages)]))).toEqual([
    'general',
    ...messages.flatMap(([name, time, text]) => [`${name} ${time}`, text]),
  ]);
});

test('a programme in two columns is no chat, though a name comes twice', () => {
  const items = ['Coffee', 'Keynote', 'Coffee'].map((name, at) => [name, `1${at}:00`, 'Main hall']);
  const beside = [20, 48, 100, 128, 180, 208].map((y) => lineAt(700, y, 'About the speakers'));
  expect(isChat(analyseWith([...headed(items), ...beside]).primitives)).toBe(false);
});

test('an agenda, where no name comes twice, is no chat', () => {
  const items = ['Welcome', 'Keynote', 'Questions'].map((name, at) => [name, `1${at}:00`, 'Main hall']);
  expect(isChat(analyseWith(headed(items)).primitives)).toBe(false);
});

test('bubbles are read from the top, and each turn names its side', () => {
  const lines = [
    lineAt(40, 40, 'Are you there?'),
    lineAt(40, 100, 'Hello'),
    lineAt(800, 160, 'Yes'),
    lineAt(40, 220, 'Good'),
  ];
  const fills = lines.map(({ box }) => grow(box, 12));
  expect(textsOf(analyseWith(lines, { fills }))).toEqual([
    '[Left side]',
    'Are you there?',
    'Hello',
    '[Right side]',
    'Yes',
    '[Left side]',
    'Good',
  ]);
  expect(isChat(analyseWith(lines).primitives)).toBe(false);
});

test('the shaded cells of a table are no bubbles, though some touch only its left edge and some its right', () => {
  const rows = [40, 100, 160, 220].map((y) => [lineAt(40, y, 'Arms Act'), lineAt(400, y, 'Union')]);
  const fills = rows.map((cells, at) => grow(cells[at % 2].box, 12));
  const shaded = [0, 1, 2, 3].map((at) => lineAt(170 + 40 * at, 40 + 60 * at, 'State'));
  const lines = [...rows.flat(), ...shaded];
  expect(isChat(analyseWith(lines, { fills: [...fills, ...shaded.map(({ box }) => grow(box, 12))] }).primitives)).toBe(
    false,
  );
});
