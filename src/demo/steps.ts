import type { ScriptStep } from "./scripted-agent/script.ts";

export function createDeliverStep(summary: string): ScriptStep {
  return { tool: "deliver", input: { summary } };
}

export function createWriteAndDeliverSteps(file: string, text: string, summary: string): ScriptStep[] {
  return [{ write: file, text }, createDeliverStep(summary)];
}
