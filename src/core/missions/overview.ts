/**
 * A mission's overview is the part of its brief before the first section. The mission log displays the overview and can
 * edit it.
 */

export function isSectionHeading(line: string): boolean {
  return /^\s*##(?:\s|$)/.test(line);
}

function splitPrompt(prompt: string) {
  const lines = prompt.split("\n");
  const start = /^#\s/.test(prompt) ? 1 : 0;
  const end = [...lines, "##"].findIndex(isSectionHeading);
  const joinLines = (from: number, to?: number) => lines.slice(from, to).join("\n");
  return { title: joinLines(0, start), overview: joinLines(start, end).trim(), sections: joinLines(end) };
}

export function getMissionOverview(prompt: string): string {
  return splitPrompt(prompt).overview;
}

export function withMissionOverview(prompt: string, overview: string): string {
  const { title, sections } = splitPrompt(prompt);
  return [title, overview, sections].filter(Boolean).join("\n\n");
}
