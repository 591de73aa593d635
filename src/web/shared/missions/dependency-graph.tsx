import { useId } from "react";
import { Link } from "wouter";
import type { OperationSummary } from "../../../contract/views/missions.ts";
import { computeGraphLayout, type PositionedNode } from "../../../core/missions/graph-layout.ts";
import { useTaskHref, useTaskPanelRoute } from "../../navigation/task-route.ts";
import { TaskStatePill } from "../../task/indicators/task-indicators.tsx";

const [NODE_WIDTH, NODE_HEIGHT, COLUMN_GAP, ROW_GAP] = [188, 50, 40, 16];

type GraphNode = PositionedNode<OperationSummary>;

function getNodePosition({ column, row }: Pick<GraphNode, "column" | "row">) {
  return { left: column * (NODE_WIDTH + COLUMN_GAP), top: row * (NODE_HEIGHT + ROW_GAP) };
}

/**
 * Returns the SVG path of an edge. An edge that spans several columns is routed through the gap between rows, so that
 * it crosses no node.
 */
function buildEdgePath(from: GraphNode, to: GraphNode): string {
  const [start, end] = [getNodePosition(from), getNodePosition(to)];
  const [left, right] = [start.left + NODE_WIDTH, end.left];
  const [startY, endY] = [start.top + NODE_HEIGHT / 2, end.top + NODE_HEIGHT / 2];
  const buildCurve = (x: number, y: number, toY: number) =>
    `C${x + COLUMN_GAP / 2} ${y} ${x + COLUMN_GAP / 2 - 6} ${toY} ${x + COLUMN_GAP - 2} ${toY}`;
  if (to.column - from.column === 1) return `M${left} ${startY}${buildCurve(left, startY, endY)}`;
  const gapY = endY + ((startY < endY ? -1 : 1) * (NODE_HEIGHT + ROW_GAP)) / 2;
  return `M${left} ${startY}${buildCurve(left, startY, gapY)}H${right - COLUMN_GAP}${buildCurve(right - COLUMN_GAP, gapY, endY)}`;
}

export function DependencyGraph({ operations }: { operations: OperationSummary[] }) {
  const getTaskHref = useTaskHref();
  const openTaskId = useTaskPanelRoute()?.id;
  const arrowMarkerId = useId();
  const nodesById = computeGraphLayout(operations);
  const nodes = [...nodesById.values()];
  const width = Math.max(...nodes.map((node) => getNodePosition(node).left)) + NODE_WIDTH;
  const height = Math.max(...nodes.map((node) => getNodePosition(node).top)) + NODE_HEIGHT;
  const edges = nodes.flatMap((to) =>
    to.node.needs.flatMap((id) => nodesById.get(id) ?? []).map((from) => ({ from, to })),
  );
  return (
    <div className="overflow-x-auto rounded-lg bg-well p-4">
      <div className="relative" style={{ width, height }}>
        <svg
          aria-hidden="true"
          width={width}
          height={height}
          className="absolute overflow-visible fill-none stroke-faint"
        >
          <marker
            id={arrowMarkerId}
            viewBox="0 0 6 6"
            refX="5"
            refY="3"
            markerWidth="6"
            markerHeight="6"
            orient="auto"
          >
            <path d="M1 0.5L5 3L1 5.5" />
          </marker>
          {edges.map(({ from, to }) => (
            <path
              key={`${from.node.id} ${to.node.id}`}
              d={buildEdgePath(from, to)}
              markerEnd={`url(#${arrowMarkerId})`}
              strokeDasharray={from.node.status === "done" ? undefined : "3 3"}
            />
          ))}
        </svg>
        <ul aria-label="Dependency graph">
          {nodes.map((graphNode) => {
            const { id, title, needs } = graphNode.node;
            return (
              <li
                key={id}
                className="absolute"
                style={{ ...getNodePosition(graphNode), width: NODE_WIDTH, height: NODE_HEIGHT }}
              >
                <Link
                  href={getTaskHref(id)}
                  data-row={id}
                  title={needs.length > 0 ? `${title}\nNeeds ${needs.join(", ")}` : title}
                  aria-current={id === openTaskId || undefined}
                  className="card grid size-full grid-cols-1 content-center gap-0.5 px-2.5 hover:border-edge aria-[current]:border-accent"
                >
                  <span className="truncate font-medium text-xs">{title}</span>
                  <span className="flex items-center justify-between gap-2 text-faint text-xs">
                    <TaskStatePill card={graphNode.node} />
                    {id}
                  </span>
                  {needs.length > 0 && <span className="sr-only">Needs {needs.join(", ")}</span>}
                </Link>
              </li>
            );
          })}
        </ul>
      </div>
    </div>
  );
}
