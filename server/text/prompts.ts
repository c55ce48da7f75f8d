// A shell's prompt, perhaps after a virtual environment's name: a sign, user@host, or a Windows folder.
const PROMPT = /^(\(\S+\) )?([$%❯➜] +[a-z.~]|\[?[\w.-]+@[\w.-]+[: ].{0,200}[$#%]( |$)|(PS )?[A-Z]:\\.{0,200}>)/m;

export function hasPrompt(text: string): boolean {
  return PROMPT.test(text);
}
