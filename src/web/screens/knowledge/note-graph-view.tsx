import clsx from "clsx";
import { forceCollide, forceLink, forceManyBody, forceSimulation, forceX, forceY } from "d3-force";
import { useMemo, useState } from "react";
import { Link } from "wouter";
import type { NoteGraph } from "../../../contract/operations/search.ts";
import { getNoteTitle } from "../../../core/text/note-links.ts";
import { getNoteHref } from "../../navigation/knowledge-hrefs.ts";

const SIMULATION_TICK_COUNT = 150;
/**
 * Labels would overlap in a larger graph, so only the first `DEFAULT_LABEL_COUNT` nodes are labelled until a node is
 * hovered.
 */
const MAX_FULLY_LABELLED_NODE_COUNT = 25;
const DEFAULT_LABEL_COUNT = 10;

/**
 * Returns node positions as percentages of the width and height, so that the graph fits any screen. The layout is
 * deterministic.
 */
function computeNodePositions({ notes, links }: NoteGraph) {
  const nodes = notes.map((note) => ({ ...note, x: Number.NaN, y: Number.NaN }));
  const linkForce = forceLink<(typeof nodes)[number], { source: string; target: string }>(
    links.map(([source, target]) => ({ source, target })),
  );
  forceSimulation(nodes)
    .force("links", linkForce.id(({ note }) => note).distance(50))
    .force("apart", forceManyBody().strength(-220))
    .force("room", forceCollide(22))
    .force("across", forceX().strength(0.12))
    .force("down", forceY().strength(0.12))
    .stop()
    .tick(SIMULATION_TICK_COUNT);
  const createScale = (values: number[]) => {
    const [min, max] = [Math.min(...values), Math.max(...values)];
    return (value: number) => `${max > min ? (100 * (value - min)) / (max - min) : 50}%`;
  };
  const [scaleX, scaleY] = [createScale(nodes.map(({ x }) => x)), createScale(nodes.map(({ y }) => y))];
  return new Map(nodes.map(({ note, x, y }) => [note, { left: scaleX(x), top: scaleY(y) }]));
}

export function NoteGraphView({
  set,
  graph,
  currentNote,
}: {
  set: string;
  graph: NoteGraph;
  currentNote?: string;
}) {
  const positions = useMemo(() => computeNodePositions(graph), [graph]);
  const [hoveredNote, setHoveredNote] = useState<string | null>(null);
  const adjacentNotes = new Set(graph.links.filter((link) => link.includes(hoveredNote ?? "")).flat());
  return (
    <div className="isolate overflow-hidden px-12 pt-6 pb-10">
      <div className="relative" style={{ height: Math.min(560, 110 + 20 * graph.notes.length) }}>
        <svg aria-hidden className="absolute size-full overflow-visible">
          {graph.links.map(([from, to]) => (
            <line
              key={`${from}\n${to}`}
              x1={positions.get(from)?.left}
              y1={positions.get(from)?.top}
              x2={positions.get(to)?.left}
              y2={positions.get(to)?.top}
              className={from === hoveredNote || to === hoveredNote ? "stroke-accent" : "stroke-edge"}
            />
          ))}
        </svg>
        <ul aria-label="Graph of notes">
          {graph.notes.map(({ note, links }, index) => {
            const size = Math.min(20, 6 + 3 * Math.sqrt(links));
            const isHighlighted = note === hoveredNote || adjacentNotes.has(note);
            const showsLabel =
              isHighlighted ||
              graph.notes.length <= MAX_FULLY_LABELLED_NODE_COUNT ||
              (!hoveredNote && index < DEFAULT_LABEL_COUNT);
            return (
              <li
                key={note}
                className={clsx("absolute -translate-1/2", showsLabel && "z-10")}
                style={positions.get(note)}
              >
                <Link
                  href={getNoteHref(set, note)}
                  aria-label={getNoteTitle(note)}
                  aria-current={note === currentNote || undefined}
                  onPointerEnter={() => setHoveredNote(note)}
                  onPointerLeave={() => setHoveredNote(null)}
                  onFocus={() => setHoveredNote(note)}
                  onBlur={() => setHoveredNote(null)}
                  className="relative grid size-6 place-items-center rounded-full"
                >
                  <span
                    className={clsx(
                      "rounded-full ring-2 ring-surface",
                      isHighlighted || note === currentNote ? "bg-accent" : "bg-faint",
                    )}
                    style={{ width: size, height: size }}
                  />
                  {showsLabel && (
                    <span className="pointer-events-none absolute top-5.5 max-w-28 truncate rounded bg-surface px-1 text-2xs text-soft">
                      {getNoteTitle(note)}
                    </span>
                  )}
                </Link>
              </li>
            );
          })}
        </ul>
      </div>
    </div>
  );
}
