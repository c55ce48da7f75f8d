// Draws a listing as an editor or a terminal shows it, alone or in its window.
import { readFileSync } from 'node:fs';
import type { Page } from 'playwright-core';
import { seeded } from '../pages/random';
import { facesOf, UNSEEN_FAMILIES } from './fonts';
import { LANGUAGES, listingIn, type Language } from './listings';

export const VIEWPORT = { width: 1500, height: 1100 };
export const FONTS = ['DejaVu Sans Mono', 'Liberation Mono', 'Fira Code', ...UNSEEN_FAMILIES];

// Each has the colours of the editor, the side bar, the text, comments, strings, keywords, numbers, line numbers, the selection and guides.
// prettier-ignore
const THEMES = {
  dark: [
    ['#1f1f1f', '#181818', '#cccccc', '#6a9955', '#ce9178', '#569cd6', '#b5cea8', '#6e7681', '#264f78', '#404040'],
    ['#282c34', '#21252b', '#abb2bf', '#5c6370', '#98c379', '#c678dd', '#d19a66', '#495162', '#3e4451', '#3b4048'],
    ['#002b36', '#00212b', '#839496', '#586e75', '#2aa198', '#859900', '#d33682', '#586e75', '#274642', '#0e4250'],
  ],
  light: [
    ['#ffffff', '#f8f8f8', '#3b3b3b', '#008000', '#a31515', '#0000ff', '#098658', '#6e7681', '#add6ff', '#d3d3d3'],
    ['#fdf6e3', '#eee8d5', '#657b83', '#93a1a1', '#2aa198', '#859900', '#d33682', '#93a1a1', '#eee8d5', '#ddd6c1'],
    ['#fafafa', '#eaeaeb', '#383a42', '#a0a1a7', '#50a14f', '#a626a4', '#986801', '#9d9d9f', '#e5e5e6', '#dbdbdc'],
  ],
};
const TOKENS =
  /(\/\/ .*|# .*|-- .*|\/\*.*|^ \*.*)|("[^"]*"|'[^']*')|\b(import|from|class|def|for|if|return|const|export|static|struct|pub|fn|let|use|SELECT|FROM|WHERE)\b|\b(\d+)\b/g;
const FILES = [
  'README.md',
  'package.json',
  'src',
  'main.py',
  'utils.ts',
  'index.html',
  'tests',
  'build.rs',
  'schema.sql',
  '.gitignore',
];

export interface Screenshot {
  seed: number;
  language: Language;
  font: string;
  /** In pixels. */
  size: number;
  isDark: boolean;
  hasWindow: boolean;
  lines: string[];
}

/** Any 60 seeds in turn have each language in each font, and light and dark with and without the window. */
export function screenshotOf(seed: number): Screenshot {
  const random = seeded(seed);
  const language = LANGUAGES[seed % LANGUAGES.length];
  const [isDark, hasWindow] = [Math.floor(seed / 6) % 2 === 0, (seed + Math.floor(seed / 30)) % 2 === 0];
  const [size, font] = [12 + Math.floor(9 * random()), FONTS[seed % FONTS.length]];
  return { seed, language, font, size, isDark, hasWindow, lines: listingIn(language, 8 + 14 * random(), random) };
}

/** The page's viewport must be at least `VIEWPORT`. */
export async function renderScreenshot(page: Page, shot: Screenshot): Promise<Buffer> {
  await page.setContent(fontFaces(shot.font) + htmlOf(shot));
  await page.evaluate('document.fonts.ready');
  return page.screenshot({ clip: (await page.locator('#shot').boundingBox())! });
}

function fontFaces(family: string): string {
  const { regular, bold, italic } = facesOf(family);
  const face = (path: string | undefined, style: string): string =>
    path
      ? `@font-face { font-family: "${family}"; ${style}; src: url(data:font/ttf;base64,${readFileSync(path, 'base64')}) }`
      : '';
  return `<style>${face(regular, '')}${face(bold, 'font-weight: bold')}${face(italic, 'font-style: italic')}</style>`;
}

const escaped = (text: string): string => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');

function htmlOf({ seed, language, font, size, isDark, hasWindow, lines }: Screenshot): string {
  const random = seeded(~seed);
  const whole = (count: number): number => Math.floor(count * random());
  const [paper, side, ink, comment, string, keyword, number, gutter, selection, guide] =
    THEMES[isDark ? 'dark' : 'light'][whole(3)];
  const isTerminal = language === 'shell';
  const leading = Math.round(size * (isTerminal ? 1.15 + 0.2 * random() : 1.3 + 0.3 * random()));
  const styles = [
    `color: ${comment}; font-style: ${random() < 0.5 ? 'italic' : 'normal'}`,
    `color: ${string}`,
    `color: ${keyword}; font-weight: ${random() < 0.3 ? 'bold' : 'normal'}`,
    `color: ${number}`,
  ];
  const coloured = (line: string): string =>
    escaped(line).replace(
      TOKENS,
      (token, ...groups: unknown[]) => `<span style="${styles[groups.findIndex(Boolean)]}">${token}</span>`,
    );
  const [current, selected, first] = [whole(lines.length), whole(2 * lines.length), random() < 0.5 ? 1 : whole(300)];
  const hasGutter = !isTerminal && (hasWindow || random() < 0.4);
  const mark = (column: number, width: string, colour: string): string =>
    `<i style="position: absolute; z-index: -1; left: ${column}ch; width: ${width}; height: 100%; background: ${colour}"></i>`;
  const rows = lines.map((line, at) => {
    const indents = isTerminal ? 0 : Math.floor(Math.max(0, line.search(/\S/)) / (language === 'typescript' ? 2 : 4));
    const marks = [
      at === selected ? mark(whole(line.length / 2), `${whole(line.length / 2) + 1}ch`, selection) : '',
      ...Array.from({ length: indents }, (_, level) => mark(level * (language === 'typescript' ? 2 : 4), '1px', guide)),
      at === current && !isTerminal ? mark(whole(line.length + 1), '2px', ink) : '',
      isTerminal && at === lines.length - 1 ? mark(line.length + 1, '1ch', ink) : '',
    ];
    const band = at === current && !isTerminal ? `background: ${ink}14` : '';
    const label = `<div style="width: 4ch; margin-right: ${size + 11}px; text-align: right; color: ${at === current ? ink : gutter}">${first + at}</div>`;
    return `<div style="display: flex; height: ${leading}px">${hasGutter ? label : ''}<div style="position: relative; z-index: 0; flex: 1; ${band}">${marks.join('')}${coloured(line)}</div></div>`;
  });
  const code = `<div style="font: ${size}px/${leading}px '${font}'; white-space: pre; padding: ${4 + whole(14)}px ${4 + whole(20)}px">${rows.join('')}</div>`;
  const bar = (text: string, style = ''): string =>
    `<div style="padding: 6px 12px; white-space: pre; background: ${side}; ${style}">${text}</div>`;
  const minimap = `<pre style="font: 2px/3px '${font}'; margin: 4px 14px 0 20px; opacity: 0.7">${lines.map(coloured).join('\n')}</pre>`;
  const editor = `${bar('File    Edit    Selection    View    Go    Run    Terminal    Help')}
    <div style="display: flex">${bar(['EXPLORER', ...FILES.slice(whole(5))].join('\n  '), `width: ${120 + whole(80)}px; line-height: 22px; border-right: 1px solid ${guide}`)}
    <div>${bar(`${FILES[3]}  ×      ${FILES[4]}`)}${bar(`src › ${FILES[3]} › load`, `background: ${paper}; color: ${gutter}`)}
    <div style="display: flex; padding-bottom: ${whole(60)}px">${code}${minimap}</div></div></div>
    ${bar(`main*      Ln ${first + current}, Col 12      Spaces: 4      UTF-8      LF`, 'background: #007acc; color: white')}`;
  const terminal = `${bar('dev@host: ~/project', 'text-align: center; font-weight: bold')}${bar('File   Edit   View   Search   Terminal   Help')}${code}`;
  const content = hasWindow ? (isTerminal ? terminal : editor) : code;
  return `<body style="margin: 0"><div id="shot" style="width: max-content; font: 13px 'Liberation Sans'; background: ${paper}; color: ${ink}">${content}</div>`;
}
