import { DomainError } from "../errors/domain-error.ts";
import type { TaskFields } from "../task/task-fields.ts";
import { USER_ASSIGNEE } from "../task/vocabulary.ts";
import type { ReferenceContext } from "./commands.ts";
import { validateAcyclic } from "./cycles.ts";

const MISSING_NAME_HINTS = {
  project: "Add it with `missionctl project add PATH`",
  agent: "Add it with `missionctl agent add NAME -- COMMAND`",
  environment: "Create it with `missionctl environment set NAME`",
  "knowledge set": "Add it with `missionctl knowledge add`",
  team: "Create it with `missionctl team set NAME`",
};

export function createUnknownNameError(
  kind: keyof typeof MISSING_NAME_HINTS,
  name: string,
  knownNames: string[],
): DomainError {
  const choices = knownNames.length > 0 ? `, or use one of: ${knownNames.join(", ")}` : "";
  return new DomainError(
    "not_found",
    `There is no ${kind} named "${name}". ${MISSING_NAME_HINTS[kind]}${choices}.`,
  );
}

export function createUnknownTaskError(id: string): DomainError {
  return new DomainError("not_found", `There is no task ${id}. \`missionctl task list\` shows the ids.`);
}

/**
 * Matches the project, agent and environment names case-insensitively, so `Claude` becomes `claude`. An unknown name is
 * unchanged, and `validateReferences` rejects it.
 */
export function withCanonicalNames<PartialFields extends Partial<TaskFields>>(
  fields: PartialFields,
  context: ReferenceContext,
): PartialFields {
  const { project, agent, environment } = fields;
  const toCanonicalName = (name: string, knownNames: string[]) =>
    knownNames.includes(name)
      ? name
      : (knownNames.find((knownName) => knownName.toLowerCase() === name.toLowerCase()) ?? name);
  return {
    ...fields,
    ...(project && { project: toCanonicalName(project, context.projects) }),
    ...(agent && { agent: toCanonicalName(agent, context.agents) }),
    ...(environment && { environment: toCanonicalName(environment, context.environments) }),
  };
}

/**
 * Returns a `DomainError` if `changes` reference an unknown name or task, or create a cycle. Otherwise returns null.
 */
export function validateReferences(
  id: string,
  changes: Partial<TaskFields>,
  previousNeeds: string[],
  context: ReferenceContext,
) {
  const { project, agent, environment, needs = [], parent } = changes;
  if (project && !context.projects.includes(project))
    return createUnknownNameError("project", project, context.projects);
  if (agent && agent !== USER_ASSIGNEE && !context.agents.includes(agent))
    return createUnknownNameError("agent", agent, context.agents);
  if (changes.auditor && !context.agents.includes(changes.auditor))
    return createUnknownNameError("agent", changes.auditor, context.agents);
  if (environment && !context.environments.includes(environment)) {
    return createUnknownNameError("environment", environment, context.environments);
  }
  if (changes.team && !context.teams.includes(changes.team))
    return createUnknownNameError("team", changes.team, context.teams);
  if (changes.knowledge && !context.listKnowledgeSets().includes(changes.knowledge))
    return createUnknownNameError("knowledge set", changes.knowledge, context.listKnowledgeSets());
  const addedIds = [
    ...needs.filter((dependencyId) => !previousNeeds.includes(dependencyId)),
    ...(parent ? [parent] : []),
  ];
  const missingId = addedIds.find((addedId) => !context.findTask(addedId));
  return missingId ? createUnknownTaskError(missingId) : validateAcyclic(id, changes, context);
}
