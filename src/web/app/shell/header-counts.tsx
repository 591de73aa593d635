import { AtSign, HeartPulse, Layers } from "lucide-react";
import { Link } from "wouter";
import type { ServerStatus } from "../../../contract/views/server.ts";
import { formatCount } from "../../ui/badge.tsx";

const COUNT_LINKS = [
  {
    key: "open",
    icon: Layers,
    href: "/board",
    singularLabel: "open",
    pluralLabel: "open",
    hint: "Open tasks",
  },
  {
    key: "heartbeats",
    icon: HeartPulse,
    href: "/agents",
    singularLabel: "heartbeat",
    pluralLabel: "heartbeats",
    hint: "Agents with a heartbeat",
  },
  {
    key: "mentions",
    icon: AtSign,
    href: "/inbox#mentions",
    singularLabel: "mention",
    pluralLabel: "mentions",
    hint: "Pending mentions",
  },
] as const;

/** Shows `fallbackText` if `status` is undefined, so that an unknown count is never displayed as 0. */
export function HeaderCounts({
  status,
  fallbackText,
}: {
  status: ServerStatus | undefined;
  fallbackText: string;
}) {
  return (
    <ul
      aria-label="Counts"
      className="flex items-center whitespace-nowrap text-faint text-xs tabular-nums max-lg:hidden"
    >
      {status ? (
        COUNT_LINKS.map(({ key, icon: Icon, href, singularLabel, pluralLabel, hint }) => (
          <li key={key}>
            <Link
              href={href}
              title={hint}
              className="flex h-6 items-center gap-1 rounded-md px-1.5 hover:bg-wash hover:text-ink"
            >
              <Icon className="size-3" />
              {formatCount(status[key])}{" "}
              <span className="max-xl:sr-only">{status[key] === 1 ? singularLabel : pluralLabel}</span>
            </Link>
          </li>
        ))
      ) : (
        <li className="px-1.5">{fallbackText}</li>
      )}
    </ul>
  );
}
