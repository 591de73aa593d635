/**
 * Defines the assistant's tools. Each tool wraps a contract operation with fewer input fields and a shorter response.
 */
import { z } from "zod";
import {
  contract,
  type OperationInput,
  type OperationName,
  type OperationOutput,
} from "../../../contract/index.ts";
import type { Operation } from "../../../contract/operation.ts";
import { TOKEN_EDITABLE_FIELDS } from "../../../core/lifecycle/token-authorization.ts";
import {
  createPageMapper,
  formatChatText,
  formatDiffText,
  pickFields,
  toAskSummary,
  toCardSummary,
  toTaskDetails,
} from "./response-formatters.ts";

interface ToolDefinition<Name extends OperationName> {
  description: string;
  fields: (keyof OperationInput<Name>)[];
  /** Schemas that override the operation's fields, to accept fewer values or to change the description. */
  narrowed?: Partial<Record<keyof OperationInput<Name>, z.ZodType>>;
  show(output: OperationOutput<Name>): unknown;
}

function defineTool<Name extends OperationName>(
  operation: Name,
  { fields, narrowed, ...definition }: ToolDefinition<Name>,
) {
  const { shape } = (contract[operation] as Operation).input;
  const selectedFields = Object.fromEntries(fields.map((field) => [field, shape[field as string]]));
  return {
    ...definition,
    operation,
    input: z.strictObject({ ...selectedFields, ...narrowed } as z.ZodRawShape),
  };
}

const limitSchema = z.number().int().min(1).max(200).default(30).describe("How many to return");
const criteriaSchema = z.array(z.string()).optional().describe("Conditions of done, in plain words");
const permissionSchema = z
  .enum(["ask", "balanced"])
  .optional()
  .describe(
    "With `ask` (the default) the agent edits its worktree and runs read-only commands there, and asks the person before any other command; `balanced` also lets it run checks and reversible commands",
  );

export const ASSISTANT_TOOLS = {
  list_tasks: defineTool("task.list", {
    description:
      "List tasks with their state. Filters combine with and; `attention` gives those that need the person.",
    fields: ["query", "status", "project", "label", "parent", "attention", "sort", "offset"],
    narrowed: { limit: limitSchema },
    show: createPageMapper(toCardSummary),
  }),
  get_task: defineTool("task.show", {
    description:
      "Get one task: its prompt, criteria, state, the agent's summary, failing checks and open asks.",
    fields: ["id"],
    show: toTaskDetails,
  }),
  get_task_chat: defineTool("task.log", {
    description: "Read the end of a task's conversation: what its agent said and did.",
    fields: ["id", "before"],
    show: formatChatText,
  }),
  get_task_diff: defineTool("task.diff", {
    description: "Get what a task's agent changed, as a list of files and a unified diff.",
    fields: ["id", "path"],
    show: formatDiffText,
  }),
  wait_for_task: defineTool("task.wait", {
    description:
      "Wait until a task is delivered or needs the person, and get it. If the time runs out, call it again.",
    fields: ["id"],
    // Some MCP clients time out a call after 60 seconds.
    narrowed: { timeout: z.number().min(0).max(50).default(45).describe("Seconds to wait") },
    show: toTaskDetails,
  }),
  search: defineTool("search", {
    description: "Search the text of tasks, chats, delivered files, mission documents and notes.",
    fields: ["query", "kind", "project", "offset"],
    narrowed: { limit: limitSchema },
    show: createPageMapper((hit) => pickFields(hit, "kind", "task", "state", "title", "snippet", "path")),
  }),
  list_asks: defineTool("ask.list", {
    description:
      "List what waits for the person: questions, permissions, plans, failures and reviews. Only they can answer.",
    fields: ["task", "kind", "offset"],
    narrowed: { limit: limitSchema },
    show: createPageMapper((ask) => ({ ...toAskSummary(ask), title: ask.title })),
  }),
  list_projects: defineTool("project.list", {
    description: "List the projects that a task can work in, with their folders.",
    fields: [],
    show: createPageMapper((project) => pickFields(project, "name", "path", "agent")),
  }),
  list_agents: defineTool("agent.list", {
    description: "List the agents that a task can be handed to, and whether each is ready.",
    fields: [],
    show: createPageMapper((agent) => pickFields(agent, "name", "health", "isDefault")),
  }),
  create_task: defineTool("task.add", {
    description:
      "Create a task for a background agent. It waits in the backlog unless `start` is true. The prompt must stand alone. With a mission's id as `parent`, it is an operation of that mission.",
    fields: [...TOKEN_EDITABLE_FIELDS, "parent", "plan", "start"],
    narrowed: { criteria: criteriaSchema, permission: permissionSchema },
    show: toCardSummary,
  }),
  edit_task: defineTool("task.edit", {
    description: "Change a task. A list replaces the old list, and null clears a field.",
    fields: ["id", ...TOKEN_EDITABLE_FIELDS],
    narrowed: { criteria: criteriaSchema },
    show: toCardSummary,
  }),
  start_task: defineTool("task.start", {
    description:
      "Start a task from the backlog. It runs once a slot is free and the tasks that it needs are done.",
    fields: ["id"],
    show: toCardSummary,
  }),
  stop_task: defineTool("task.stop", {
    description: "Stop a task and put it back in the backlog. Its work and chat are kept.",
    fields: ["id"],
    show: toCardSummary,
  }),
  message_task: defineTool("task.say", {
    description: "Send a message to a task's agent. This is refused while the task waits for the person.",
    fields: ["id", "text"],
    show: toCardSummary,
  }),
  list_missions: defineTool("mission.list", {
    description:
      "List missions. A mission is a goal with a commander agent, whose child tasks are its operations.",
    fields: ["offset"],
    narrowed: { limit: limitSchema },
    show: createPageMapper((mission) => ({
      ...pickFields(
        mission,
        "id",
        "name",
        "title",
        "stage",
        "state",
        "project",
        "agent",
        "priority",
        "goals",
      ),
      operations: mission.progress.total,
    })),
  }),
  get_mission: defineTool("mission.show", {
    description: "Get one mission: its objective, success conditions and operations.",
    fields: ["name"],
    show: (mission) => ({
      ...toTaskDetails(mission),
      ...pickFields(mission, "name", "stage", "operations", "lint"),
    }),
  }),
  create_mission: defineTool("mission.add", {
    description:
      "Create a mission, for a goal that takes several tasks. Its criteria are its success conditions. Add operations with create_task, or leave that to its commander, and then call dispatch_mission.",
    fields: ["name", "prompt", "title", "project", "agent", "priority", "labels"],
    narrowed: { criteria: criteriaSchema, permission: permissionSchema },
    show: (mission) => ({ ...toCardSummary(mission), name: mission.name }),
  }),
  dispatch_mission: defineTool("mission.dispatch", {
    description: "Start a mission: its commander, and a fleet of agents on its operations.",
    fields: ["name", "fleet"],
    show: (mission) => ({
      ...toCardSummary(mission),
      fleet: mission.plan.rows,
      warnings: mission.plan.warnings,
    }),
  }),
};
