import { Link } from "wouter";
import type { TaskView } from "../../../contract/views/tasks.ts";
import type { LinkState } from "../../../core/task/vocabulary.ts";
import { useTaskHref } from "../../navigation/task-route.ts";
import { Badge, type Tone } from "../../ui/badge.tsx";
import { capitalizeText } from "../labels.ts";

const LINK_TONES: Record<LinkState, Tone> = { satisfied: "good", blocking: "neutral", void: "bad" };

/** Lists the task's dependencies with the state of each link. */
export function DependencyList({ task: { links } }: { task: TaskView }) {
  const getHref = useTaskHref();
  if (links.length === 0) return null;
  return (
    <ul aria-label="Dependencies" className="card divide-y">
      {links.map(({ id, title, state }) => (
        <li key={id} className="flex items-center gap-2 px-3 py-2">
          <span className="shrink-0 text-faint">{id}</span>
          {title === null ? (
            <span className="text-faint">Deleted</span>
          ) : (
            <Link href={getHref(id)} className="truncate hover:underline">
              {title}
            </Link>
          )}
          <span className="ml-auto flex shrink-0">
            <Badge tone={LINK_TONES[state]}>{capitalizeText(state)}</Badge>
          </span>
        </li>
      ))}
    </ul>
  );
}
