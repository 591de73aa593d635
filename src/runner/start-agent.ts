import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { AgentFailure, AgentProcess } from "../agents/agent-process.ts";
import { toMcpServer } from "../agents/connectors.ts";
import { readInstructionFiles } from "../agents/instruction-files.ts";
import type { PresetContext } from "../agents/preset.ts";
import { AGENT_PRESETS } from "../agents/presets/index.ts";
import { COMMON_PROVIDER_VARIABLES } from "../agents/presets/provider-variables.ts";
import type { ProcessMark } from "../agents/processes.ts";
import { AgentSession, type SessionListener } from "../agents/session.ts";
import { formatShellCommand } from "../agents/tool-calls.ts";
import { type EnvironmentVariables, getInheritedVariables } from "../sandbox/environment.ts";
import { resolveModelAccess } from "../sandbox/model-access.ts";
import type { RunSpec } from "./runner.ts";
import type { Sandbox } from "./task-sandbox.ts";

type AgentStartSpec = Pick<
  RunSpec,
  "launch" | "level" | "planning" | "variables" | "resume" | "startSeconds" | "restrictions" | "connectors"
> & {
  board: RunSpec["board"] | null;
};

/** Spawns the agent process as configured by its preset, and creates an ACP session for the process. */
export function startAgent(
  spec: AgentStartSpec,
  runContext: { cwd: string; mark: ProcessMark; sandbox: Sandbox | null },
  listener: SessionListener,
) {
  const { launch, planning, resume, startSeconds, restrictions = [] } = spec;
  const connectors = (spec.connectors ?? []).map(toMcpServer);
  const { name, model } = launch;
  const { cwd } = runContext;
  const preset = AGENT_PRESETS.get(launch.preset ?? "");
  const [stateDirectory, filesDirectory] = [
    join(launch.stateFolder, "own"),
    join(launch.stateFolder, "given"),
  ];
  rmSync(filesDirectory, { recursive: true, force: true });
  for (const directory of [stateDirectory, filesDirectory]) mkdirSync(directory, { recursive: true });
  const runVariables = { ...spec.variables, ...launch.variables, MISSIONCTL_AGENT_STATE: stateDirectory };
  const serverVariables = getInheritedVariables();
  const directories = preset?.getDirectories?.({ ...serverVariables, ...runVariables }) ?? [];
  const { credentialPaths = [], variableNames = [] } = runContext.sandbox
    ? resolveModelAccess(directories)
    : {};
  const providerVariables = [...(preset?.providerVariables ?? COMMON_PROVIDER_VARIABLES), ...variableNames];
  const variables: EnvironmentVariables = {
    ...(runContext.sandbox?.filterVariables(serverVariables, providerVariables) ?? serverVariables),
    ...runVariables,
  };
  const mcpServerNames = ["board", ...connectors.map((server) => server.name)];
  const presetContext: PresetContext = {
    cwd,
    command: launch.command,
    filesDirectory,
    variables,
    mcpServerNames,
  };
  const isUnrestricted = spec.level === "full" && !planning && restrictions.length === 0;
  const safetyViolation = isUnrestricted ? null : preset?.findSafetyViolation?.(presetContext);
  if (safetyViolation) throw new AgentFailure(safetyViolation, "", false);
  for (const [file, text] of Object.entries(preset?.getFiles?.(presetContext) ?? {}))
    writeFileSync(join(filesDirectory, file), text, { mode: 0o700 });
  const command = [...launch.command, ...(preset?.getArgs?.(presetContext) ?? [])];
  const readOnly = planning || restrictions.includes("edit");
  const wrapCommand = runContext.sandbox?.createAgentWrapper({
    readOnly,
    stateDirectory,
    filesDirectory,
    directories,
    credentialPaths,
  });
  const board = preset?.shouldOmitBoardTools?.(presetContext) ? null : spec.board;
  const signInHint = preset?.formatSignInHint?.(formatShellCommand(launch.command), name) ?? "Sign it in";
  const instructionSections = readInstructionFiles(
    cwd,
    preset?.listSkippedInstructionFiles?.(presetContext) ?? [],
  );
  const process = new AgentProcess(
    wrapCommand?.(command) ?? command,
    cwd,
    { ...variables, ...preset?.getVariables?.(presetContext) },
    runContext.mark,
  );
  const session = new AgentSession(
    process,
    {
      name,
      preset,
      presetContext,
      signInHint,
      instructionSections,
      model,
      resume,
      board,
      connectors,
      startSeconds,
    },
    listener,
  );
  return { process, session };
}
