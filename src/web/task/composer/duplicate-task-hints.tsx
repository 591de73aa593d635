import { CopyCheck } from "lucide-react";
import { Link } from "wouter";
import { useUncachedApi } from "../../api/queries.ts";
import { getTaskHref } from "../../navigation/task-route.ts";
import { useDebouncedValue } from "../../ui/text/time.tsx";

export function DuplicateTaskHints({
  prompt,
  project,
  onNavigate,
}: {
  prompt: string;
  project: string | null;
  onNavigate?(): void;
}) {
  const debouncedPrompt = useDebouncedValue(prompt.trim().slice(0, 2000), 250);
  const { data } = useUncachedApi(
    "task.similar",
    { prompt: debouncedPrompt, project: project ?? undefined },
    debouncedPrompt.length > 5,
  );
  return (
    <div role="status" className="text-xs">
      {data?.items.slice(0, 2).map((card) => (
        <p key={card.id} className="flex items-center gap-1.5 pt-2 text-faint">
          <CopyCheck />
          <span className="shrink-0">May duplicate</span>
          <Link href={getTaskHref(card.id)} onClick={onNavigate} className="link truncate">
            {card.id} {card.title}
          </Link>
        </p>
      ))}
    </div>
  );
}
