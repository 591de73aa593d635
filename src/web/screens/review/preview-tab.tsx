import { AppWindow, ExternalLink, Play, ShieldCheck, ShieldOff, Square } from "lucide-react";
import { useState } from "react";
import type { PreviewView } from "../../../contract/operations/review.ts";
import type { TaskView } from "../../../contract/views/tasks.ts";
import { useProjects, useTaskApi } from "../../api/queries.ts";
import { QueryBoundary } from "../../api/query-boundary.tsx";
import { refetchQueries } from "../../api/query-cache.ts";
import { sendCommand, useCommandSender } from "../../api/send-command.ts";
import { Badge } from "../../ui/badge.tsx";
import { Button } from "../../ui/controls/button.tsx";
import { TextField } from "../../ui/forms/field.tsx";
import { EmptyState } from "../../ui/layout/empty-state.tsx";
import { ScrollableTabPanel } from "../../ui/layout/scrollable-tab-panel.tsx";
import { ErrorMessage, MessageText } from "../../ui/text/message-text.tsx";

const PREVIEW_STATE_BADGES = {
  stopped: ["Stopped", "neutral"],
  starting: ["Starting", "working"],
  ready: ["Ready", "good"],
  exited: ["Exited", "bad"],
} as const;

const isRemoteBrowser = !["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);

export const usePreviewQuery = (id: string) => useTaskApi("preview.show", { id });

export function canPreview({ status, branch }: TaskView): boolean {
  return status === "review" && branch !== null;
}

export async function sendPreviewCommand(id: string, action: "start" | "stop"): Promise<void> {
  if (await sendCommand(`preview.${action}`, { id })) refetchQueries("preview.show", { id });
}

/** Lets the user enter or correct the project's dev command, then saves the command and starts the preview. */
function DevCommandForm({ task: { id, project }, savedCommand }: { task: TaskView; savedCommand: string }) {
  const [command, setCommand] = useState(savedCommand);
  const { send, pending, error } = useCommandSender();
  async function startPreview() {
    const isSaved =
      command === savedCommand || (project && (await send("project.edit", { name: project, dev: command })));
    if (isSaved && (await send("preview.start", { id }))) refetchQueries("preview.show", { id });
  }
  return (
    <form
      className="grid grid-cols-1 gap-2"
      onSubmit={(event) => {
        event.preventDefault();
        void startPreview();
      }}
    >
      <TextField
        mono
        required
        label={`Dev command of ${project}`}
        hint="It runs on a copy of the task's files and must serve on `$PORT`. It is kept for the project."
        placeholder="npm run dev -- --port $PORT"
        value={command}
        onChange={setCommand}
      />
      <ErrorMessage text={error} />
      <Button
        type="submit"
        variant="primary"
        icon={Play}
        className="justify-self-start"
        isPending={pending !== null}
      >
        Start the preview
      </Button>
    </form>
  );
}

function RunningPreview({ preview: { id, state, url, confined } }: { preview: PreviewView }) {
  return (
    <div className="flex flex-wrap items-center gap-x-3 gap-y-2">
      {state === "ready" && url ? (
        <a
          href={url}
          target="_blank"
          rel="noreferrer"
          className="link flex items-center gap-1.5 font-medium text-base"
        >
          {url} <ExternalLink />
        </a>
      ) : (
        <p className="text-soft">
          <MessageText text={`Waiting for it to serve on \`$PORT\`${url ? `, at ${url}` : ""}`} />
        </p>
      )}
      {isRemoteBrowser && (
        <p className="order-1 basis-full text-faint text-xs">
          The link opens only on the machine that runs the server.
        </p>
      )}
      {confined !== null && (
        <Badge icon={confined ? ShieldCheck : ShieldOff}>{confined ? "In a sandbox" : "Not confined"}</Badge>
      )}
      <Button icon={Square} className="ml-auto" onPress={() => sendPreviewCommand(id, "stop")}>
        Stop
      </Button>
    </div>
  );
}

export function PreviewStateBadge({ state }: { state: PreviewView["state"] }) {
  const [label, tone] = PREVIEW_STATE_BADGES[state];
  return <Badge tone={tone}>{label}</Badge>;
}

export function PreviewTab({ task }: { task: TaskView }) {
  const preview = usePreviewQuery(task.id);
  const savedCommand = useProjects().find(({ name }) => name === task.project)?.dev ?? "";
  if (!canPreview(task))
    return (
      <EmptyState
        icon={AppWindow}
        title="Nothing to preview"
        text="A preview runs an agent's work while it is in review."
      />
    );
  return (
    <ScrollableTabPanel label="Preview">
      <QueryBoundary query={preview}>
        {(preview) => (
          <>
            {preview.state === "starting" || preview.state === "ready" ? (
              <RunningPreview preview={preview} />
            ) : (
              <DevCommandForm key={savedCommand} task={task} savedCommand={savedCommand} />
            )}
            {preview.state === "ready" && (
              <p className="-mt-3 text-faint text-xs">
                It follows your edits in the worktree, and ends with the review. What it writes is no part of
                the work.
              </p>
            )}
            <ErrorMessage
              text={
                preview.exposed
                  ? "Other machines on your network can reach it. Have the dev command listen on `$HOST`."
                  : null
              }
            />
            {preview.log && (
              <div
                role="log"
                aria-label="Preview log"
                aria-live="off"
                // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
                tabIndex={0}
                className="flex max-h-[55vh] flex-col-reverse overflow-y-auto rounded-md border bg-well px-2.5 py-2"
              >
                <pre className="wrap-anywhere whitespace-pre-wrap font-mono text-xs/4.5">{preview.log}</pre>
              </div>
            )}
          </>
        )}
      </QueryBoundary>
    </ScrollableTabPanel>
  );
}
