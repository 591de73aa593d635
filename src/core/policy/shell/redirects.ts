import type { Redirect, Redirection } from "unbash";
import { createUnknownFinding, SAFE_READ_FINDING } from "../findings.ts";
import { recordPathAccess } from "./effects.ts";
import type { ShellAnalysis, ShellScope } from "./scope.ts";
import { expandSingleValue, expandWordPart } from "./words.ts";

/** Analyses `redirects` and returns the scope in which the redirected command runs. */
export function applyRedirects(
  redirects: readonly Redirection[],
  scope: ShellScope,
  analysis: ShellAnalysis,
): ShellScope {
  for (const redirect of redirects) applyRedirect(redirect, scope, analysis);
  return redirects.every(isSilencingRedirect) ? scope : { ...scope, streams: "redirected" };
}

/** `2>&1` and `>/dev/null` neither supply input to a command nor store its output. */
function isSilencingRedirect(redirect: Redirection): boolean {
  if (redirect.type !== "Redirect" || !redirect.operator.includes(">")) return false;
  return isOutputDuplication(redirect) || redirect.target?.text === "/dev/null";
}

function isOutputDuplication(redirect: Redirect): boolean {
  return redirect.operator === ">&" && /^[12-]$/.test(redirect.target?.text ?? "");
}

function applyRedirect(redirect: Redirection, scope: ShellScope, analysis: ShellAnalysis): void {
  analysis.consumeSteps();
  analysis.findings.push(
    hasStandardDescriptor(redirect)
      ? SAFE_READ_FINDING
      : createUnknownFinding("It rewires file descriptors."),
  );
  if (redirect.type === "HereDoc") {
    if (!redirect.closing)
      analysis.findings.push(createUnknownFinding("It has a here-document that never ends."));
    for (const part of redirect.body.parts ?? []) expandWordPart(part, true, scope, analysis);
    return;
  }
  if (!redirect.target) return;
  const target = expandSingleValue(redirect.target, scope, analysis);
  if (redirect.type === "HereString" || isOutputDuplication(redirect)) return;
  if (redirect.operator.endsWith("&") || target.text.startsWith("!")) {
    // Bash expands the target of `>&` a second time, and zsh parses `>!` as one operator.
    analysis.findings.push(createUnknownFinding("It rewires file descriptors."));
  } else if (/^\/dev\/(tcp|udp)\//.test(target.stem)) {
    analysis.findings.push(createUnknownFinding("It opens a network connection (/dev/tcp or /dev/udp)."));
  } else {
    recordPathAccess(redirect.operator === "<" ? "read" : "write", target, scope, analysis);
  }
}

/** A file opened for reading on descriptor 1 could be written through `/dev/stdout`. */
function hasStandardDescriptor({ descriptor, operator }: Redirection): boolean {
  if (!descriptor) return true;
  const standardDescriptors = operator.startsWith("<") ? [0] : [1, 2];
  return descriptor.type === "FileDescriptor" && standardDescriptors.includes(descriptor.value);
}
