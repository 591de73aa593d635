import { Link } from "wouter";
import type { Card } from "../../../contract/views/tasks.ts";
import { useLiveApi } from "../../api/queries.ts";
import { useTaskHref } from "../../navigation/task-route.ts";
import { TaskOwner, TaskStatePill } from "../indicators/task-indicators.tsx";

/** Lists the child tasks that a lead has delegated, with their current state. */
export function ChildTaskChecklist({ task }: { task: Card }) {
  const getTaskHref = useTaskHref();
  const children = useLiveApi("task.children", { id: task.id }).data?.items ?? [];
  if (children.length === 0) return null;
  const uncancelledChildren = children.filter(({ status }) => status !== "cancelled");
  return (
    <section aria-label="Checklist" className="card divide-y">
      <h3 className="flex justify-between px-3.5 py-2 font-medium">
        Checklist
        <span className="font-normal text-faint tabular-nums">
          {uncancelledChildren.filter(({ status }) => status === "done").length} of{" "}
          {uncancelledChildren.length} done
        </span>
      </h3>
      <ul className="divide-y">
        {children.map((child) => (
          <li
            key={child.id}
            className="grid grid-cols-[minmax(0,1fr)_auto_auto] items-center gap-x-3 px-3.5 py-2"
          >
            <Link href={getTaskHref(child.id)} className="truncate hover:underline">
              <span className="text-faint">{child.id}</span> {child.title}
            </Link>
            <TaskOwner card={child} />
            <TaskStatePill card={child} />
            {child.activity && <p className="col-span-3 truncate text-faint text-xs">{child.activity}</p>}
          </li>
        ))}
      </ul>
    </section>
  );
}
