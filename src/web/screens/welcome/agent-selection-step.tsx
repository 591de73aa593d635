import { Plus } from "lucide-react";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import type { AgentView } from "../../../contract/views/agents.ts";
import { useApi } from "../../api/queries.ts";
import { QueryBoundary } from "../../api/query-boundary.tsx";
import { useCommandSender } from "../../api/send-command.ts";
import { AddAgentDialog } from "../../shared/agents/add-agent-dialog.tsx";
import { AgentList } from "../../shared/agents/agent-list.tsx";
import { Button } from "../../ui/controls/button.tsx";
import { ErrorMessage } from "../../ui/text/message-text.tsx";

interface Props {
  onSelected(): void;
}

function AgentCandidateList({ agents, onSelected }: Props & { agents: AgentView[] }) {
  const readyNames = agents.filter(({ health }) => health === "ready").map(({ name }) => name);
  const [initiallyReadyNames] = useState(readyNames);
  const { send, error } = useCommandSender();
  async function selectAgent(name: string) {
    if (await send("config.set", { key: "defaults.agent", value: name })) onSelected();
  }

  // Select an agent automatically when its installation finishes. An agent configured in a dialog is not selected,
  // because the user may still be testing it there.
  const installingName = agents.find(({ health }) => health === "installing")?.name;
  const [pendingInstallName, setPendingInstallName] = useState(installingName);
  if (installingName && installingName !== pendingInstallName) setPendingInstallName(installingName);
  const installedName = readyNames.find((name) => name === pendingInstallName);
  const selectInstalledAgent = useEffectEvent(selectAgent);
  useEffect(() => {
    if (installedName) void selectInstalledAgent(installedName);
  }, [installedName]);

  // Sort initially ready agents first, so that a row does not move when its agent becomes ready.
  const getSortRank = ({ name }: AgentView) => (initiallyReadyNames.includes(name) ? 0 : 1);
  return (
    <>
      <AgentList
        isFirstRun
        agents={agents.toSorted((left, right) => getSortRank(left) - getSortRank(right))}
        renderReadyAction={({ name }) => (
          <Button variant="primary" onPress={() => selectAgent(name)}>
            Use
          </Button>
        )}
      />
      <ErrorMessage text={error} />
    </>
  );
}

export function AgentSelectionStep({ onSelected }: Props) {
  const [isAdding, setAdding] = useState(false);
  const containerRef = useRef<HTMLDivElement>(null);
  useEffect(() => containerRef.current?.focus(), []);
  return (
    <div ref={containerRef} tabIndex={-1} className="outline-none">
      <QueryBoundary query={useApi("agent.list", {})}>
        {({ items }) => <AgentCandidateList agents={items} onSelected={onSelected} />}
      </QueryBoundary>
      <Button variant="ghost" icon={Plus} className="mt-2" onPress={() => setAdding(true)}>
        Another program
      </Button>
      {isAdding && <AddAgentDialog onClose={() => setAdding(false)} />}
    </div>
  );
}
