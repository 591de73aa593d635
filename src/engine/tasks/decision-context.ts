import type { AgentRegistry } from "../../agents/registry.ts";
import type { Hold } from "../../contract/views/admission.ts";
import type { DecisionContext, ReferenceContext } from "../../core/lifecycle/commands.ts";
import type { Task } from "../../core/task/task.ts";
import { getTaskTraits } from "../../core/task/task-traits.ts";
import { listKnowledgeSets } from "../../storage/knowledge/knowledge-sets.ts";
import type { Store } from "../../storage/store.ts";
import { findDefaultProject, resolveProject } from "../projects/projects.ts";
import { countFreeParentSlots } from "./task-tree.ts";

export interface NameSources {
  store: Store;
  agents: AgentRegistry;
}

export interface DecisionSources extends NameSources {
  admission: {
    getTaskHold(task: Task): Hold | null;
    findFallbackAgent(agent: string): string | null;
  };
}

/**
 * For a task without a new branch, returns its project, the branch that the user has checked out, and a function that
 * resolves a task's branch. Returns null otherwise.
 */
function resolveInPlaceBranches(store: Store, task: Task, projectName: string | null) {
  if (task.newBranch || !store.projects.get(projectName)?.path) return null;
  const project = resolveProject(store, projectName);
  const checkedOut = project.repository.getCurrentBranchSync();
  const getBranch = (branchTask: Task) =>
    branchTask.workspace?.branch ?? branchTask.base ?? project.base ?? checkedOut;
  return { project, checkedOut, getBranch };
}

export function collectKnownNames({ store, agents }: NameSources): ReferenceContext {
  return {
    findTask: (id) => store.queries.findLinks(id),
    listOpenChildren: (id) => store.queries.listOpenChildIds(id),
    projects: store.projects.listNames(),
    agents: agents.listNames(),
    environments: store.environments.listNames(),
    teams: store.teams.listNames(),
    listKnowledgeSets: () => listKnowledgeSets(store.home).map(({ name }) => name),
  };
}

export function resolveDefaultAgent({ store, agents }: NameSources, project: string | null): string | null {
  return store.projects.get(project)?.agent ?? agents.getDefaultName();
}

export function shouldMergeIntoParent(store: Store, task: Task): boolean {
  if (!task.parent || !task.workspace || !task.saved?.stat.files) return false;
  return task.newBranch && task.workspace.base === store.index.get(task.parent)?.workspace?.branch;
}

/** Builds the context for lifecycle decisions on `task`. Expensive properties are lazy getters. */
export function buildDecisionContext(deps: DecisionSources, task: Task): DecisionContext {
  const { store } = deps;
  const { queries } = store;
  const { settings } = store.config;
  const defaultProject = findDefaultProject(store);
  const projectName = task.project ?? defaultProject;
  const project = store.projects.get(projectName);
  return {
    ...collectKnownNames(deps),
    defaultProject,
    get defaultAgent() {
      return resolveDefaultAgent(deps, projectName);
    },
    get openChildren() {
      return queries.listOpenChildIds(task.id);
    },
    get freeSlots() {
      return countFreeParentSlots(store, task);
    },
    get hold() {
      return deps.admission.getTaskHold(task)?.reason ?? null;
    },
    findFallbackAgent: (agent) => deps.admission.findFallbackAgent(agent),
    get branchHeldBy() {
      const branches = resolveInPlaceBranches(store, task, projectName);
      if (!branches) return null;
      const otherTasks = queries
        .listRunningInPlace(branches.project.name)
        .filter((otherTask) => otherTask.id !== task.id);
      return (
        otherTasks.find((otherTask) => branches.getBranch(otherTask) === branches.getBranch(task))?.id ?? null
      );
    },
    get ownCheckout() {
      const branches = resolveInPlaceBranches(store, task, projectName);
      return branches && branches.getBranch(task) === branches.checkedOut ? branches.project.path : null;
    },

    projectCheck: getTaskTraits(task).isChecked ? (project?.check ?? null) : null,
    auditor: task.auditor ?? project?.auditor ?? null,
    maxTurns: settings["limits.turns"],
    maxRetries: settings["limits.retries"],
    get mergesIntoParent() {
      return shouldMergeIntoParent(store, task);
    },
    teamLead: store.teams.get(task.team)?.lead ?? null,
    findModel: (agent) => store.agents.get(agent)?.model ?? null,
  };
}
