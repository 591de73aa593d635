/** Page that lists the machines that execute runs. */

import { CircleCheck, CirclePause, CircleX, Laptop, type LucideIcon, Server } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import type { WorkerList, WorkerView } from "../../../contract/operations/workers.ts";
import { useLiveApi } from "../../api/queries.ts";
import { QueryBoundary } from "../../api/query-boundary.tsx";
import { sendCommand, useCommandSender } from "../../api/send-command.ts";
import { useTaskHref } from "../../navigation/task-route.ts";
import { PageLayout } from "../../shared/page-layout.tsx";
import { StatusPill } from "../../task/indicators/task-indicators.tsx";
import { Badge, type Tone } from "../../ui/badge.tsx";
import { Button } from "../../ui/controls/button.tsx";
import { TextField } from "../../ui/forms/field.tsx";
import { PageSection } from "../../ui/layout/page-section.tsx";
import { CodeBlock } from "../../ui/text/code-block.tsx";
import { ErrorMessage, MessageText } from "../../ui/text/message-text.tsx";
import { RelativeTime } from "../../ui/text/time.tsx";

const WORKER_STATE_PILLS: Record<WorkerView["state"], { label: string; icon: LucideIcon; tone: Tone }> = {
  ready: { label: "Ready", icon: CircleCheck, tone: "good" },
  draining: { label: "Draining", icon: CirclePause, tone: "neutral" },
  lost: { label: "Out of reach", icon: CircleX, tone: "bad" },
  mismatched: { label: "Other version", icon: CircleX, tone: "bad" },
};

function SlotUsage({ usedCount, slotCount }: { usedCount: number; slotCount: number }) {
  return (
    <span className="shrink-0 text-faint text-xs tabular-nums">
      {usedCount} of {slotCount} slots
    </span>
  );
}

function WorkerRow({ worker }: { worker: WorkerView }) {
  const getTaskHref = useTaskHref();
  const { name, state, labels, agents, slots, tasks, version, lastContact, isStopping } = worker;
  const isDraining = state === "draining";
  return (
    <article aria-label={name} className="grid grid-cols-1 gap-1.5 px-4 py-3">
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
        <h3 className="flex min-w-0 items-center gap-2 font-medium">
          <Server className="text-faint" />
          <span className="truncate">{name}</span>
        </h3>
        <StatusPill
          {...WORKER_STATE_PILLS[state]}
          {...(isDraining && tasks.length === 0 && { label: "Drained" })}
        />
        <span className="flex-1" />
        <SlotUsage usedCount={tasks.length} slotCount={slots} />
        {(state === "ready" || (isDraining && !isStopping)) && (
          <Button
            size="small"
            onPress={() => sendCommand(isDraining ? "worker.resume" : "worker.drain", { name })}
          >
            {isDraining ? "Resume" : "Drain"}
          </Button>
        )}
      </div>
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1 pl-6 text-faint text-xs">
        {labels.length > 0 && (
          <span className="flex flex-wrap gap-1">
            {labels.map((label) => (
              <Badge key={label}>{label}</Badge>
            ))}
          </span>
        )}
        <span>Agents: {[...agents, "built-in"].join(", ")}</span>
        <span>
          Last contact <RelativeTime at={lastContact} timeStyle="ago" />
        </span>
        {tasks.map((id) => (
          <Link key={id} href={getTaskHref(id)} className="link">
            {id}
          </Link>
        ))}
      </div>
      {state === "mismatched" && (
        <p className="pl-6 text-soft text-xs">It runs {version}. Install this server's version there.</p>
      )}
    </article>
  );
}

function BrokerSection({ list: { broker, isConnected, problem } }: { list: WorkerList }) {
  const [url, setUrl] = useState(broker ?? "");
  const { send: save, pending, error } = useCommandSender();
  return (
    <PageSection
      title="Add a machine"
      action={isConnected && <StatusPill label="Connected" icon={CircleCheck} tone="good" />}
    >
      <form
        className="grid grid-cols-1 gap-3 px-4 py-3"
        onSubmit={(event) => {
          event.preventDefault();
          void save("config.set", { key: "workers.nats", value: url.trim() }).then(
            (settings) => settings && setUrl(settings["workers.nats"] ?? ""),
          );
        }}
      >
        <p className="text-soft">
          <MessageText text="Workers meet this server at a NATS broker, which `nats-server --jetstream` starts. Whoever can reach it can take your tasks, so give it TLS and passwords outside a network that you trust." />
        </p>
        <div className="grid grid-cols-[minmax(0,1fr)_auto] items-end gap-2">
          <TextField mono label="Broker" placeholder="nats://10.0.0.5:4222" value={url} onChange={setUrl} />
          <Button
            type="submit"
            size="large"
            isDisabled={url.trim() === (broker ?? "")}
            isPending={pending !== null}
          >
            {url.trim() || !broker ? "Connect" : "Disconnect"}
          </Button>
        </div>
        <ErrorMessage text={error ?? problem} />
        {broker && (
          <div className="grid grid-cols-1 gap-1.5">
            <p className="text-soft">Then, on each machine:</p>
            <CodeBlock>{`missionctl worker --nats ${broker} --slots 4`}</CodeBlock>
          </div>
        )}
      </form>
    </PageSection>
  );
}

export function DevicesPage() {
  const workersQuery = useLiveApi("worker.list", {});
  return (
    <PageLayout
      title="Devices"
      text="The machines that carry out runs. Each worker adds its slots to this machine's."
    >
      <QueryBoundary query={workersQuery}>
        {(list) => (
          <>
            <PageSection title="Machines">
              <div className="flex items-center justify-between gap-3 px-4 py-3">
                <h3 className="flex items-center gap-2 font-medium">
                  <Laptop className="text-faint" /> This machine
                </h3>
                <SlotUsage usedCount={list.here.running} slotCount={list.here.slots} />
              </div>
              {list.items.map((worker) => (
                <WorkerRow key={worker.name} worker={worker} />
              ))}
            </PageSection>
            <BrokerSection list={list} />
          </>
        )}
      </QueryBoundary>
    </PageLayout>
  );
}
