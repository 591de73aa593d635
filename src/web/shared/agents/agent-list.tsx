import { Download, HeartPulse, Settings2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import type { AgentView } from "../../../contract/views/agents.ts";
import { sendCommand } from "../../api/send-command.ts";
import { ScriptedBadge } from "../../task/indicators/task-indicators.tsx";
import { AGENT_HEALTH_LABELS, capitalizeText } from "../../task/labels.ts";
import { Badge, type Tone } from "../../ui/badge.tsx";
import { Button, IconButton } from "../../ui/controls/button.tsx";
import { MessageText } from "../../ui/text/message-text.tsx";
import { AgentAvatar } from "./agent-avatar.tsx";
import { AgentDialog } from "./agent-dialog.tsx";

const HEALTH_TONES: Record<AgentView["health"], Tone> = {
  ready: "good",
  missing: "neutral",
  installing: "working",
  unconfigured: "neutral",
};

interface Props {
  agents: AgentView[];
  /** True during onboarding. Hides the default badge, the access ceiling and the link to the agent's page. */
  isFirstRun?: boolean;
  /** Renders the action for an agent whose health is `ready`. */
  renderReadyAction(agent: AgentView): ReactNode;
}

export function AgentBadges({ agent, isFirstRun }: { agent: AgentView; isFirstRun?: boolean }) {
  return (
    <>
      <Badge tone={HEALTH_TONES[agent.health]}>{AGENT_HEALTH_LABELS[agent.health]}</Badge>
      {agent.scripted && <ScriptedBadge />}
      {agent.isDefault && !isFirstRun && <Badge title="Unassigned work goes to it">Default</Badge>}
      {agent.seniority !== "specialist" && <Badge>{capitalizeText(agent.seniority)}</Badge>}
      {agent.heartbeat && <Badge icon={HeartPulse}>Heartbeat</Badge>}
    </>
  );
}

export function MakeDefaultAgentButton({
  agent: { name, isDefault, health },
  className,
}: {
  agent: AgentView;
  className?: string;
}) {
  if (isDefault || health !== "ready") return null;
  return (
    <Button
      variant="ghost"
      className={className}
      onPress={() => sendCommand("config.set", { key: "defaults.agent", value: name })}
    >
      Make default
    </Button>
  );
}

export function InstallAgentButton({ agent, onPress }: { agent: AgentView; onPress?(): void }) {
  const { name, health, installable } = agent;
  if (health !== "installing" && !(health === "missing" && installable)) return null;
  return (
    <Button
      icon={Download}
      isPending={health === "installing"}
      onPress={() => {
        onPress?.();
        void sendCommand("agent.install", { name });
      }}
    >
      Install
    </Button>
  );
}

function AgentRow({ agent, isFirstRun, renderReadyAction }: { agent: AgentView } & Omit<Props, "agents">) {
  const [isEditing, setEditing] = useState(false);
  const [hasAttemptedInstall, setHasAttemptedInstall] = useState(false);
  const { name, title, health, detail } = agent;
  // `detail` names the CLI command that fixes the problem, so it is hidden when a button does the same.
  const hasButton =
    health === "unconfigured" || (health === "missing" && agent.installable && !hasAttemptedInstall);

  const details = [
    agent.version && `Version ${agent.version}`,
    agent.model,
    !isFirstRun && `Ceiling: ${capitalizeText(agent.access)}`,
    agent.fallback && `Fallback: ${agent.fallback}`,
  ];
  return (
    <li aria-label={title} className="flex items-center gap-3 px-4 py-3">
      <AgentAvatar {...agent} className="size-8 max-sm:hidden" />
      <div className="min-w-0 flex-1">
        <p className="flex flex-wrap items-center gap-x-2 gap-y-1">
          {isFirstRun ? (
            <span className="wrap-anywhere font-medium">{title}</span>
          ) : (
            <Link href={`/agents/${name}`} className="wrap-anywhere font-medium hover:underline">
              {title}
            </Link>
          )}
          <AgentBadges agent={agent} isFirstRun={isFirstRun} />
        </p>
        {agent.purpose && <p className="wrap-anywhere text-soft">{agent.purpose}</p>}
        <p className="mt-0.5 text-faint text-xs">{details.filter(Boolean).join(" · ")}</p>
        <p role="status" className="text-faint text-xs">
          {detail && !hasButton && <MessageText text={detail} />}
        </p>
      </div>
      <div className="flex items-center gap-1">
        {health === "ready" && renderReadyAction(agent)}
        {health === "unconfigured" && <Button onPress={() => setEditing(true)}>Set up</Button>}
        <InstallAgentButton agent={agent} onPress={() => setHasAttemptedInstall(true)} />
        <IconButton icon={Settings2} label={`Configure ${title}`} onPress={() => setEditing(true)} />
      </div>
      {isEditing && <AgentDialog agent={agent} onClose={() => setEditing(false)} />}
    </li>
  );
}

export function AgentList({ agents, ...rowProps }: Props) {
  return (
    <ul aria-label="Agents" className="card divide-y">
      {agents.map((agent) => (
        <AgentRow key={agent.name} agent={agent} {...rowProps} />
      ))}
    </ul>
  );
}
