import { Pencil, Plus, X } from "lucide-react";
import { useState } from "react";
import type { TeamView } from "../../../contract/views/agents.ts";
import { useApi } from "../../api/queries.ts";
import { QueryBoundary } from "../../api/query-boundary.tsx";
import { sendCommand } from "../../api/send-command.ts";
import { SectionMessage, SummaryRow } from "../../shared/summary-rows.tsx";
import { Button, IconButton } from "../../ui/controls/button.tsx";
import { PageSection } from "../../ui/layout/page-section.tsx";
import { requestConfirmation } from "../../ui/overlays/confirmation-dialog.tsx";
import { TeamDialog } from "./team-dialog.tsx";

async function removeTeam(name: string) {
  const isConfirmed = await requestConfirmation({
    title: `Remove ${name}?`,
    body: "Its agents and its finished tasks stay.",
    confirmLabel: "Remove",
    danger: true,
  });
  if (isConfirmed) await sendCommand("team.remove", { name });
}

function formatTeamSummary({ lead, members, parallel }: TeamView): string {
  return `Led by ${lead} · ${members.map(({ agent }) => agent).join(", ")} · ${parallel} at once`;
}

export function TeamsSection() {
  const teamsQuery = useApi("team.list", {});
  const [editing, setEditing] = useState<{ team: TeamView | null } | null>(null);
  return (
    <PageSection
      title="Teams"
      action={
        <Button icon={Plus} onPress={() => setEditing({ team: null })}>
          Add team
        </Button>
      }
    >
      <QueryBoundary query={teamsQuery}>
        {({ items }) =>
          items.length === 0 ? (
            <SectionMessage>
              A team's lead splits a task among its members. For a throw-away team, begin a task with
              /multitask.
            </SectionMessage>
          ) : (
            <ul className="divide-y">
              {items.map((team) => (
                <SummaryRow key={team.name} title={team.name} detail={formatTeamSummary(team)}>
                  <IconButton
                    icon={Pencil}
                    label={`Edit ${team.name}`}
                    onPress={() => setEditing({ team })}
                  />
                  <IconButton icon={X} label={`Remove ${team.name}`} onPress={() => removeTeam(team.name)} />
                </SummaryRow>
              ))}
            </ul>
          )
        }
      </QueryBoundary>
      {editing && (
        <TeamDialog
          team={editing.team}
          existingNames={teamsQuery.data?.items.map(({ name }) => name) ?? []}
          onClose={() => setEditing(null)}
        />
      )}
    </PageSection>
  );
}
