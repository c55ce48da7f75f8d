// The model was trained on these words, and others read worse.
import type { ModelTask } from '../../api/task';
import type { RegionKind } from '../../core/page';

export const REPETITION_PENALTY = 1.08;

export const PROMPTS = {
  /** This asks for every region, with its box and its content. */
  page: '提取文档图片中所有内容用markdown格式表示，表格用html格式表达，文档中公式用latex格式表示，请按照阅读顺序组织进行全文解析，并输出版式分析信息。',
  layout: '按照阅读顺序解析图中的版式信息。',
  text: '提取图中的文字。',
  table: '把图中的表格解析为HTML。',
  formula: '识别图片中的公式，用LaTeX格式表示。',
  spot: '检测并识别图片中的文字，将文本坐标格式化输出。',
  chart: '解析图中的图表，对于流程图使用Mermaid格式表示，其他图表使用Markdown格式表示。',
};

/** The model was trained to write these two languages. Any other is asked for by the name that the user gave. */
const LANGUAGES: [RegExp, string][] = [
  [/^(en(-\w+)?|english|英[文语])$/i, '英文'],
  [/^(zh(-cn|-hans)?|(simplified )?chinese|(简体)?中文)$/i, '中文'],
];

export function cropPrompt(kind: RegionKind): string {
  return kind === 'table' || kind === 'formula' ? PROMPTS[kind] : PROMPTS.text;
}

export function taskPrompt(modelTask: ModelTask): string {
  switch (modelTask.task) {
    case 'fields': {
      const names = modelTask.names.map((name) => `'${name.replace(/['\\]/g, '\\$&')}'`);
      return `提取图片中的: [${names.join(',')}] 的字段内容，并按照 JSON 格式返回。`;
    }
    case 'translate': {
      const language = LANGUAGES.find(([names]) => names.test(modelTask.language))?.[1] ?? modelTask.language;
      return `按照阅读顺序，提取图中文字，公式用latex格式表示，表格用markdown格式表示，再将文字内容翻译为${language}。`;
    }
    case 'ask':
      return modelTask.question;
    default:
      return PROMPTS[modelTask.task];
  }
}
