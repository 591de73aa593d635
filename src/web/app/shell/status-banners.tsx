import clsx from "clsx";
import {
  CirclePause,
  CloudOff,
  FileWarning,
  FlaskConical,
  FolderPlus,
  Gauge,
  type LucideIcon,
} from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link, useLocation } from "wouter";
import type { ServerStatus } from "../../../contract/views/server.ts";
import { pluralize } from "../../../core/text/pluralize.ts";
import { requestReconnect, useIsOffline } from "../../api/change-stream.ts";
import { useApi, useStatus } from "../../api/queries.ts";
import { sendCommand } from "../../api/send-command.ts";
import { stripDirectoryPrefix } from "../../task/labels.ts";
import { Button } from "../../ui/controls/button.tsx";
import { MessageText } from "../../ui/text/message-text.tsx";
import { formatTimestamp } from "../../ui/text/time.tsx";

interface BannerProps {
  label: string;
  icon: LucideIcon;
  isError?: boolean;
  /** Whether work is blocked until the user acts. */
  needsUserAction?: boolean;
  action?: ReactNode;
  children: ReactNode;
}

function Banner({ label, icon: Icon, isError, needsUserAction, action, children }: BannerProps) {
  return (
    <section
      aria-label={label}
      className={clsx(
        "flex shrink-0 items-start gap-2 border-b py-1 pr-2.5 pl-4.5 text-xs",
        isError ? "bg-bad/7" : needsUserAction ? "bg-amber/10" : "bg-well text-soft",
      )}
    >
      <Icon className={clsx("mt-1.25", isError && "text-bad", needsUserAction && "text-needs")} />
      <div className="min-w-0 flex-1 py-1">{children}</div>
      {action}
    </section>
  );
}

function FileProblemsBanner({ home }: { home: string }) {
  const problems = useApi("problem.list", {}).data?.items ?? [];
  const [showsAll, setShowsAll] = useState(false);
  if (problems.length === 0) return null;
  const toggleButton = (
    <Button size="small" aria-expanded={showsAll} onPress={() => setShowsAll(!showsAll)}>
      {pluralize(problems.length, "problem")}
    </Button>
  );
  return (
    <Banner
      label="Problems in your files"
      icon={FileWarning}
      isError
      action={problems.length > 1 && toggleButton}
    >
      <ul tabIndex={showsAll ? 0 : undefined} className="grid max-h-40 gap-1 overflow-y-auto">
        {problems.slice(0, showsAll ? undefined : 1).map(({ file, line, message }) => (
          <li key={`${file}:${line} ${message}`}>
            <code title={file} className="wrap-anywhere mr-1 font-medium">
              {stripDirectoryPrefix(home, file)}:{line}
            </code>{" "}
            <MessageText text={message} />
          </li>
        ))}
      </ul>
    </Banner>
  );
}

function HoldBanners({ status: { hold, limits, running } }: { status: ServerStatus }) {
  const resumeButton = (
    <Button size="small" onPress={() => sendCommand("resume", {})}>
      Resume
    </Button>
  );
  return (
    <>
      {hold && (
        <Banner
          label="Work is held"
          icon={CirclePause}
          needsUserAction
          action={hold.kind === "paused" && resumeButton}
        >
          <strong className="font-medium">{hold.reason}.</strong>{" "}
          {hold.kind === "paused" && "Agents keep their conversations, and go on when you resume."}
          {hold.kind === "paused" && running > 0 && " A check that has begun runs to its end."}
          {hold.kind === "config" && "No work starts until it is mended."}
          {hold.until && `Work goes on by itself on ${formatTimestamp(hold.until, true)}. `}
          {hold.kind === "budget" && (
            <Link href="/settings/budgets" className="link">
              Change the budget
            </Link>
          )}
        </Banner>
      )}
      {limits.map(({ agent, until, message }) => (
        <Banner key={agent} label={`Usage limit of ${agent}`} icon={Gauge}>
          <p title={message} className="wrap-anywhere line-clamp-2">
            <strong className="font-medium text-ink">
              {agent} is at a usage limit until {formatTimestamp(until)}.
            </strong>{" "}
            It said: {message}
          </p>
        </Banner>
      ))}
    </>
  );
}

export function StatusBanners() {
  const status = useStatus();
  const [path] = useLocation();
  const hasNoProject = useApi("project.list", {}).data?.total === 0;
  const isOffline = useIsOffline();
  return (
    <>
      {isOffline && (
        <Banner
          label="Offline"
          icon={CloudOff}
          isError
          action={
            <Button size="small" onPress={requestReconnect}>
              Retry now
            </Button>
          }
        >
          <MessageText text="The server cannot be reached, so what you see may be out of date. Start it with `missionctl`, or `npm start` in its folder." />
        </Banner>
      )}
      {status && !isOffline && <HoldBanners status={status} />}
      {status?.demo && (
        <Banner label="Demo" icon={FlaskConical}>
          <MessageText text="This is a demo in a throw-away home. Its agent is scripted and calls no model; its costs and its past are made up. Run `missionctl` for your own projects." />
        </Banner>
      )}
      {hasNoProject && path.startsWith("/board") && (
        <Banner label="No project" icon={FolderPlus}>
          Agents need a project to work in.{" "}
          <Link href="/welcome" className="link">
            Add one
          </Link>
        </Banner>
      )}
      {status && status.problems > 0 && <FileProblemsBanner home={status.home} />}
    </>
  );
}
