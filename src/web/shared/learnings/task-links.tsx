import { Link } from "wouter";
import { useTaskHref } from "../../navigation/task-route.ts";

const MAX_LINK_COUNT = 5;

export function TaskLinks({ ids }: { ids: string[] }) {
  const getTaskHref = useTaskHref();
  return (
    <span className="inline-flex flex-wrap gap-x-1.5">
      {ids.slice(0, MAX_LINK_COUNT).map((id) => (
        <Link key={id} href={getTaskHref(id)} className="link">
          {id}
        </Link>
      ))}
      {ids.length > MAX_LINK_COUNT && `+${ids.length - MAX_LINK_COUNT} more`}
    </span>
  );
}
