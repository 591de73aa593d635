import { Plus, Server } from "lucide-react";
import { useState } from "react";
import { useLocation } from "wouter";
import { navigate } from "wouter/use-browser-location";
import { useApi } from "../../api/queries.ts";
import { QueryBoundary } from "../../api/query-boundary.tsx";
import { getScreenPath } from "../../navigation/task-route.ts";
import { AddAgentDialog } from "../../shared/agents/add-agent-dialog.tsx";
import { AgentList, MakeDefaultAgentButton } from "../../shared/agents/agent-list.tsx";
import { PageLayout } from "../../shared/page-layout.tsx";
import { Button } from "../../ui/controls/button.tsx";
import { AgentPage } from "./agent-page.tsx";
import { TeamsSection } from "./teams-section.tsx";

function AgentListPage() {
  const [isAdding, setAdding] = useState(false);
  return (
    <PageLayout
      title="Agents"
      text="The programs that do the work. A run never gets more access than its agent's ceiling."
      action={
        <div className="flex flex-wrap justify-end gap-1.5">
          <Button variant="ghost" icon={Server} aria-label="Devices" onPress={() => navigate("/devices")}>
            <span className="max-sm:hidden">Devices</span>
          </Button>
          <Button icon={Plus} aria-label="Add agent" onPress={() => setAdding(true)}>
            <span className="max-sm:hidden">Add agent</span>
          </Button>
        </div>
      }
    >
      <QueryBoundary query={useApi("agent.list", {})}>
        {({ items }) => (
          <AgentList
            agents={items}
            renderReadyAction={(agent) => <MakeDefaultAgentButton agent={agent} className="max-sm:hidden" />}
          />
        )}
      </QueryBoundary>
      <TeamsSection />
      {isAdding && <AddAgentDialog onClose={() => setAdding(false)} />}
    </PageLayout>
  );
}

export function AgentsPage() {
  const name = getScreenPath(useLocation()[0]).split("/")[2];
  return name ? <AgentPage key={name} name={name} /> : <AgentListPage />;
}
