/** Detects cycles in dependency and parent links, which would deadlock the tasks. */
import { DomainError } from "../errors/domain-error.ts";
import type { TaskFields } from "../task/task-fields.ts";
import type { ReferenceContext } from "./commands.ts";

type NodeLinks = Pick<TaskFields, "needs" | "parent"> & { isMission?: boolean };
type TaskLookup = Pick<ReferenceContext, "findTask" | "listOpenChildren">;

interface Edge {
  to: string;
  /** The text before `to` in the error message, such as "needs". */
  label: string;
}

/**
 * Returns the shortest path that starts with one of `startEdges` and ends at a task that satisfies `isGoal`, or null.
 * Uses breadth-first search.
 */
function findShortestPath(
  startEdges: Edge[],
  getEdges: (id: string) => Edge[],
  isGoal: (id: string) => boolean,
): Edge[] | null {
  type VisitedEdge = Edge & { from: VisitedEdge | null };
  const visited = new Map<string, VisitedEdge>();
  const enqueueEdges = (edges: Edge[], from: VisitedEdge | null) => {
    for (const edge of edges) visited.getOrInsertComputed(edge.to, () => ({ ...edge, from }));
  };
  enqueueEdges(startEdges, null);
  for (const current of visited.values()) {
    if (isGoal(current.to)) {
      const path: Edge[] = [];
      for (let edge: VisitedEdge | null = current; edge; edge = edge.from) path.push(edge);
      return path.reverse();
    }
    enqueueEdges(getEdges(current.to), current);
  }
  return null;
}

/** The task graph with the proposed link changes applied to one task. */
class TaskGraph {
  private readonly id: string;
  private readonly changedLinks: NodeLinks;
  private readonly lookup: TaskLookup;
  private readonly linksCache = new Map<string, NodeLinks | null>();

  constructor(id: string, { needs, parent }: Partial<NodeLinks>, lookup: TaskLookup) {
    const previousLinks = lookup.findTask(id);
    this.id = id;
    this.lookup = lookup;
    this.changedLinks = {
      needs: needs ?? previousLinks?.needs ?? [],
      parent: parent === undefined ? (previousLinks?.parent ?? null) : parent,
      isMission: previousLinks?.isMission,
    };
    this.linksCache.set(id, this.changedLinks);
  }

  /** Returns `id` and its ancestors, nearest first. */
  getAncestry(id: string): Set<string> {
    const ancestry = new Set([id]);
    for (const descendantId of ancestry) ancestry.add(this.findLinks(descendantId)?.parent ?? descendantId);
    return ancestry;
  }

  getParentEdges(id: string): Edge[] {
    const to = this.findLinks(id)?.parent;
    return to ? [{ to, label: "is part of" }] : [];
  }

  /** An operation inherits the dependencies of its mission, except those inside the mission. */
  getMissionDependencyEdges(id: string): Edge[] {
    const mission = [...this.getAncestry(id)].find((ancestorId) => this.findLinks(ancestorId)?.isMission);
    if (!mission) return [];
    const label = mission === id ? "needs" : `is part of ${mission}, which needs`;
    return (this.findLinks(mission)?.needs ?? []).flatMap((to) =>
      this.getAncestry(to).has(mission) ? [] : { to, label },
    );
  }

  /** Returns the edges to every task that must be done before task `id` can be done. */
  getBlockingEdges(id: string): Edge[] {
    const otherChildren = this.lookup.listOpenChildren(id).filter((child) => child !== this.id);
    const children = this.changedLinks.parent === id ? [...otherChildren, this.id] : otherChildren;
    return [
      ...(this.findLinks(id)?.needs ?? []).map((to) => ({ to, label: "needs" })),
      ...children.map((to) => ({ to, label: "waits for its child" })),
      ...this.getMissionDependencyEdges(id),
    ];
  }

  private findLinks(id: string): NodeLinks | null {
    return this.linksCache.getOrInsertComputed(id, () => this.lookup.findTask(id));
  }
}

function createCycleError(startId: string, path: Edge[], hint: string): DomainError {
  const chain = path
    .map(({ label, to }) => `${label} ${to}`)
    .join(path.every(({ label }) => label === "needs") ? " " : ", which ");
  return new DomainError("refused", `That makes a circle: ${startId} ${chain}. ${hint}`);
}

/** Returns a `DomainError` if applying `changes` to task `id` would close a cycle, otherwise null. */
export function validateAcyclic(
  id: string,
  changes: Partial<NodeLinks>,
  lookup: TaskLookup,
): DomainError | null {
  if (!changes.needs?.length && !changes.parent) return null;
  const graph = new TaskGraph(id, changes, lookup);
  const isSelf = (otherId: string) => otherId === id;
  const parentCycle = findShortestPath(
    graph.getParentEdges(id),
    (otherId) => graph.getParentEdges(otherId),
    isSelf,
  );
  if (parentCycle) return createCycleError(id, parentCycle, "Pick another parent.");
  const getEdges = (otherId: string) => graph.getBlockingEdges(otherId);
  const ancestry = graph.getAncestry(id);
  const ancestorEdge = getEdges(id).find(
    ({ to, label }) => label === "needs" && to !== id && ancestry.has(to),
  );
  if (ancestorEdge)
    return new DomainError(
      "refused",
      `${id} is part of ${ancestorEdge.to}, so it cannot also wait for it. Drop one of the links.`,
    );
  // A mission's dependencies also block its operations, so a cycle may pass through an operation without including the
  // changed task.
  const path =
    findShortestPath(getEdges(id), getEdges, isSelf) ??
    findShortestPath(graph.getMissionDependencyEdges(id), getEdges, (otherId) =>
      graph.getAncestry(otherId).has(id),
    );
  if (!path) return null;
  const lastId = path.at(-1)?.to;
  return createCycleError(
    id,
    lastId === id ? path : [...path, { to: id, label: "is part of" }],
    "Drop one of the links.",
  );
}
