import type { Command } from "commander";
import { DomainError } from "../../core/errors/domain-error.ts";
import { Home } from "../../storage/files/home.ts";
import { renderColourMarkers } from "./colour.ts";

/** The values of the global flags. */
export interface CliInvocation {
  home: Home;
  json: boolean;
  yes: boolean;
}

export function getInvocation(command: Command): CliInvocation {
  const {
    home,
    json = false,
    yes = false,
  } = command.optsWithGlobals<{ home?: string; json?: boolean; yes?: boolean }>();
  return { home: new Home(home), json, yes };
}

/**
 * Replaces control characters in `text` with U+FFFD. Much of the output comes from agents, and a terminal would
 * interpret their escape sequences.
 */
export function sanitizeTerminalText(text: string): string {
  return text.replace(/\r\n/g, "\n").replace(/(?![\n\t])[\p{Cc}\u202A-\u202E\u2066-\u2069]/gu, "\uFFFD");
}

export function writeTerminalText(stream: NodeJS.WriteStream, text: string): void {
  stream.write(renderColourMarkers(stream, sanitizeTerminalText(text)));
}

export function printResult(invocation: CliInvocation, output: unknown, formatText: () => string): void {
  const text = invocation.json ? JSON.stringify(output) : formatText();
  if (invocation.json) process.stdout.write(`${text}\n`);
  else if (text) writeTerminalText(process.stdout, `${text}\n`);
}

export async function promptForConfirmation(invocation: CliInvocation, question: string): Promise<void> {
  if (invocation.yes) return;
  if (!process.stdin.isTTY)
    throw new DomainError(
      "needs_confirmation",
      `${question}\nThere is no terminal to ask on. Pass --yes to agree.`,
    );
  const { createInterface } = await import("node:readline/promises");
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal
    .question(`${sanitizeTerminalText(question)} [y/N] `)
    .finally(() => terminal.close());
  if (!/^y(es)?$/i.test(answer.trim())) throw new DomainError("refused", "Nothing was changed.");
}

export async function openBrowser(url: string): Promise<void> {
  const { default: open } = await import("open");
  // Ignore a failure to open a browser, since the link is also printed.
  const child = await open(url).catch(() => null);
  child?.on("error", () => {});
}
