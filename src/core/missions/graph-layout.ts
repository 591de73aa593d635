/** Lays out operations from left to right, each in the first column after all of its dependencies. */

interface GraphNode {
  id: string;
  needs: string[];
}

export interface PositionedNode<Node> {
  node: Node;
  column: number;
  row: number;
}

/**
 * Each node gets the first free row at or below the topmost row of its dependencies, so that dependency chains stay
 * horizontal.
 */
export function computeGraphLayout<Node extends GraphNode>(nodes: Node[]): Map<string, PositionedNode<Node>> {
  const layout = new Map<string, PositionedNode<Node>>();
  const ids = new Set(nodes.map(({ id }) => id));
  const dependencyIds = new Set(nodes.flatMap(({ needs }) => needs));
  const getPreferredRow = ({ needs }: Node) => {
    const rows = needs.flatMap((id) => layout.get(id)?.row ?? []);
    return rows.length > 0 ? Math.min(...rows) : 0;
  };
  let remainingNodes = nodes.toSorted(
    (left, right) => Number(dependencyIds.has(right.id)) - Number(dependencyIds.has(left.id)),
  );
  for (let column = 0; remainingNodes.length > 0; column++) {
    const readyNodes = remainingNodes.filter(({ needs }) =>
      needs.every((id) => layout.has(id) || !ids.has(id)),
    );
    // Manually edited task files can contain a dependency cycle, in which case no node is ready.
    const columnNodes = (readyNodes.length > 0 ? readyNodes : remainingNodes.slice(0, 1)).toSorted(
      (left, right) => getPreferredRow(left) - getPreferredRow(right),
    );
    let row = -1;
    for (const node of columnNodes) {
      row = Math.max(row + 1, getPreferredRow(node));
      layout.set(node.id, { node, column, row });
    }
    remainingNodes = remainingNodes.filter(({ id }) => !layout.has(id));
  }
  return layout;
}
