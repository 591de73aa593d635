import { existsSync } from "node:fs";
import { basename, isAbsolute, join } from "node:path";
import type { AgentRegistry } from "../../agents/registry.ts";
import type { ParsedOperationInput } from "../../contract/index.ts";
import { paginateItems } from "../../contract/pagination/paginate.ts";
import { DomainError } from "../../core/errors/domain-error.ts";
import { validateRule } from "../../core/policy/rule-validation.ts";
import { resourceNameSchema } from "../../core/task/field-inputs.ts";
import { toSlug } from "../../core/task/title.ts";
import { resolveProject } from "../../engine/projects/projects.ts";
import type { ActiveRuns } from "../../engine/runs/active-runs.ts";
import type { ViewBuilder } from "../../engine/views/view-builder.ts";
import { resolveProjectRoot } from "../../git/repository.ts";
import { isWithinDirectory } from "../../sandbox/bubblewrap.ts";
import { expandTilde } from "../../storage/files/home.ts";
import type { Store } from "../../storage/store.ts";
import { assertNotInUse, getViewByName } from "./definition-guards.ts";

interface Dependencies {
  store: Store;
  agents: AgentRegistry;
  runs: ActiveRuns;
  views: ViewBuilder;
}

/** Adds, edits and removes projects. */
export class ProjectService {
  private readonly deps: Dependencies;

  constructor(deps: Dependencies) {
    this.deps = deps;
  }

  async addProject(input: ParsedOperationInput<"project.add">) {
    const { projects } = this.deps.store;
    const path = await this.resolveRoot(input.path);

    const existingProject = projects.list().find((project) => project.path === path);
    if (existingProject && (input.name ?? existingProject.name) === existingProject.name)
      return this.getView(existingProject.name);
    const name = input.name ?? resourceNameSchema.safeParse(basename(path)).data ?? toSlug(basename(path));
    if (projects.isNameTaken(name))
      throw new DomainError(
        "refused",
        `There is a project named ${name} already. Give this one another name.`,
      );
    projects.save(name, { path });
    return this.getView(name);
  }

  async editProject({ name, context, ...changes }: ParsedOperationInput<"project.edit">) {
    const { repository, rules: storedRules } = resolveProject(this.deps.store, name);
    // A stored invalid rule is reported as a file problem, and must not block other changes to the list.
    for (const rule of changes.rules ?? []) {
      const message = storedRules.includes(rule) ? null : validateRule(rule);
      if (message) throw new DomainError("invalid", message);
    }
    if (changes.base) await repository.validateBase(changes.base);
    if (changes.path) changes.path = await this.resolveRoot(changes.path);
    for (const agent of [changes.agent, changes.auditor]) if (agent) this.deps.agents.get(agent);
    if (changes.environment)
      getViewByName("environment", this.deps.views.listEnvironmentViews(), changes.environment);
    this.deps.store.projects.save(name, changes, context);
    this.deps.runs.reevaluatePendingAsks();
    return this.getView(name);
  }

  removeProject({ name }: ParsedOperationInput<"project.remove">) {
    this.getView(name);
    assertNotInUse(this.deps.store, "project", name);
    this.deps.store.projects.remove(name);
    return { name };
  }

  async listBranches({ name }: ParsedOperationInput<"project.branches">) {
    const { repository, base } = resolveProject(this.deps.store, name);
    const [branches, checkedOut] = await Promise.all([
      repository.listBranches(),
      repository.shadowPath ? null : repository.getCurrentBranch(),
    ]);
    return { ...paginateItems(branches), base: base ?? checkedOut, checkedOut };
  }

  private getView(name: string) {
    return getViewByName("project", this.deps.views.listProjectViews(), name);
  }

  /** Returns the project root for `inputPath`. Throws if that overlaps the home. */
  private async resolveRoot(inputPath: string): Promise<string> {
    const expandedPath = expandTilde(inputPath);
    if (!isAbsolute(expandedPath))
      throw new DomainError("invalid", `${expandedPath} is not a full path. Begin it with / or ~.`);
    const path = await resolveProjectRoot(expandedPath);
    const { root } = this.deps.store.home;
    if (isWithinDirectory(path, root) || (isWithinDirectory(root, path) && !existsSync(join(path, ".git")))) {
      throw new DomainError(
        "invalid",
        `${path} overlaps Mission Control's home, ${root}. Choose the project's own folder.`,
      );
    }
    return path;
  }
}
