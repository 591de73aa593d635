/** Describes a task's workspace for the runner. */

import { resolve } from "node:path";
import { isMerged, type Task } from "../../core/task/task.ts";

import type { DependencyResult } from "../../git/dependency-results.ts";
import type { WorkspaceSpec } from "../../runner/runner.ts";
import { expandTilde } from "../../storage/files/home.ts";
import type { Store } from "../../storage/store.ts";
import { resolveProject } from "../projects/projects.ts";

function listDependencyResults(store: Store, task: Task): DependencyResult[] {
  return task.needs.flatMap((id) => {
    const dependency = store.index.get(id);
    if (!dependency?.workspace || !dependency.saved || dependency.project !== task.project) return [];
    // Skip a child that merges into this task's branch: its work must appear in this task's diff.
    if (dependency.workspace.base === task.workspace?.branch && task.newBranch) return [];
    // For a dependency in review, use only the verified commit instead of the branch tip.
    return {
      id,
      revision:
        dependency.newBranch && dependency.status === "done"
          ? `refs/heads/${dependency.workspace.branch}`
          : dependency.saved.commit,
      ...(dependency.newBranch && !isMerged(dependency) && { baseCommit: dependency.workspace.baseCommit }),
    };
  });
}

export function buildWorkspaceSpec(store: Store, task: Task): WorkspaceSpec {
  const { home } = store;
  const project = resolveProject(store, task.project);
  const writable = project.writable.map((path) => resolve(project.path, expandTilde(path)));
  return {
    site: {
      id: task.id,
      title: task.title,
      projectPath: project.path,
      shadowPath: project.shadow,
      inShadow: task.workspace?.inShadow,
      worktreePath: home.getWorktreePath(task.id),
      keptPath: home.resolvePath("kept", task.id),
      base: task.base ?? project.base,
      newBranch: task.newBranch,
      mayUseCheckout: task.canUseCheckout,
      copy: store.environments.get(task.environment ?? project.environment)?.copy ?? [],
      results: listDependencyResults(store, task),
    },
    workspace: task.workspace,
    lastSaved: task.saved?.commit ?? null,
    sandbox: store.config.settings["sandbox.enabled"]
      ? { home: home.root, opened: [...writable, ...task.openedPaths], variables: project.variables }
      : null,
  };
}
