export function watching(signal = new AbortController().signal) {
  const steps = [];
  return { signal, steps, report: (step) => steps.push(step) };
}
