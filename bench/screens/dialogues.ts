// Screenshots of chats and of dialogs, as HTML.

export const MESSAGES = [
  ['Ana Ruiz', '10:02 AM', 'Is the build green again?'],
  [
    'Tom Baker',
    '10:04 AM',
    'Not yet. The upload test still fails on the second machine, and I have not found out why it does.',
  ],
  ['Ana Ruiz', '10:05 AM', 'Shall we move the release?'],
  ['Tom Baker', '10:09 AM', 'Give me one more hour'],
  ['Ana Ruiz', '10:10 AM', 'Fine, thanks'],
];

export const OPTIONS: [label: string, isOn: boolean][] = [
  ['Save files when the window loses focus', true],
  ['Show hidden files', false],
  ['Check for updates', true],
  ['Send crash reports', false],
];

const page = (isDark: boolean, html: string): string =>
  `<body style="margin: 0; font: 15px/21px 'Liberation Sans'; color-scheme: ${isDark ? 'dark; background: #1e1f22; color: #dbdee1' : 'light; background: white; color: #1d1c1d'}">${html}`;

/** Each message has an avatar, a name and a time. A list of channels stands beside them. */
export function chatWithHeaders(isDark: boolean): string {
  const messages = MESSAGES.map(
    ([name, time, text], at) => `<div style="display: flex; gap: 10px; margin: 14px">
      <div style="flex: 0 0 36px; height: 36px; border-radius: 6px; background: ${at % 2 ? '#e8912d' : '#2bac76'}"></div>
      <div><b>${name}</b> <small style="margin-left: 6px; color: #888">${time}</small><br>${text}</div></div>`,
  );
  const channels = ['Channels', 'general', 'releases', 'random'].join('<br>');
  return page(
    isDark,
    `<div style="display: flex; height: 100vh"><div style="flex: 0 0 120px; padding: 14px; line-height: 28px; background: #3f0e40; color: #ddd">${channels}</div><div>${messages.join('')}</div></div>`,
  );
}

/** The first speaker's bubbles are on the left, and the second's on the right. */
export function chatWithBubbles(isDark: boolean): string {
  const sides = [
    `background: ${isDark ? '#3b3b3d' : '#e9e9eb'}`,
    'margin-left: auto; background: #0b84fe; color: white',
  ];
  const bubbles = MESSAGES.map(
    ([, , text], at) =>
      `<div style="width: fit-content; max-width: 45%; margin: 12px 16px; padding: 9px 14px; border-radius: 18px; ${sides[at % 2]}">${text}</div>`,
  );
  return page(isDark, bubbles.join(''));
}

/** The boxes are the browser's own, or rounded and coloured as in many design systems. */
export function dialog(isDark: boolean, look: 'native' | 'rounded'): string {
  const tick = '<svg width="18" height="18"><path d="M4 9l4 4 6-8" fill="none" stroke="white" stroke-width="2"/></svg>';
  const boxOf = (isOn: boolean): string =>
    look === 'native'
      ? `<input type="checkbox" ${isOn ? 'checked' : ''}>`
      : `<div style="box-sizing: border-box; width: 18px; height: 18px; border-radius: 4px; ${isOn ? 'background: #1a73e8' : 'border: 1px solid #8a8a8a'}">${isOn ? tick : ''}</div>`;
  const rows = OPTIONS.map(
    ([label, isOn]) =>
      `<div style="display: flex; align-items: center; gap: 8px; margin: 10px 0">${boxOf(isOn)}${label}</div>`,
  );
  return page(
    isDark,
    `<div style="padding: 4px 20px"><h3>Preferences</h3>${rows.join('')}<p><button>Cancel</button> <button>Apply</button></div>`,
  );
}
