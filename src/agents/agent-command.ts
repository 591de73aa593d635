import { findOnPath } from "../sandbox/environment.ts";
import type { Home } from "../storage/files/home.ts";
import { findPackageProgram } from "./installation.ts";
import type { AgentPreset } from "./preset.ts";
import { AGENT_PRESETS } from "./presets/index.ts";

/**
 * Returns the command that starts an agent on this machine, given its preset and the `configuredCommand` from its agent
 * file. Returns null if the program is not installed.
 */
export function resolveAgentCommand(
  presetName: string | null,
  configuredCommand: string[],
  getBundledCommand: (program: NonNullable<AgentPreset["program"]>) => string[],
  home: Home,
): { command: string[]; version: string | null } | null {
  const preset = AGENT_PRESETS.get(presetName ?? "");
  // For a bundled program, `configuredCommand` holds only arguments.
  if (preset?.program)
    return { command: [...getBundledCommand(preset.program), ...configuredCommand], version: null };
  if (configuredCommand[0])
    return findOnPath(configuredCommand[0]) ? { command: configuredCommand, version: null } : null;
  return preset?.package
    ? findPackageProgram(preset.package, home.resolvePath("adapters", presetName ?? ""))
    : null;
}
