/** Task menu items for rewinding to an earlier turn, reassigning to another agent, or opening a comparison. */
import { ArrowRightLeft, GitCompareArrows, History } from "lucide-react";
import { SubmenuTrigger } from "react-aria-components";
import { navigate } from "wouter/use-browser-location";
import type { RewindPointView } from "../../../contract/views/merge.ts";
import type { Card } from "../../../contract/views/tasks.ts";
import { describeRewindPoint } from "../../../core/task/describe-rewind-point.ts";
import { isOpenStatus } from "../../../core/task/vocabulary.ts";
import { useAgents, useUncachedApi } from "../../api/queries.ts";
import { sendCommand } from "../../api/send-command.ts";
import { getComparisonHref } from "../../navigation/comparison-href.ts";
import { Menu, MenuItem, Submenu } from "../../ui/controls/menu.tsx";
import { OptionList } from "../../ui/controls/picker.tsx";
import { requestConfirmation } from "../../ui/overlays/confirmation-dialog.tsx";
import { showToast } from "../../ui/overlays/toast.tsx";
import { formatApiError } from "../../ui/text/format-api-error.ts";
import { toAgentOptions } from "../labels.ts";

const MAX_DESCRIPTION_LENGTH = 80;

async function rewindTask({ id, run, status }: Card, point: RewindPointView): Promise<void> {
  const name = describeRewindPoint(point);
  const mustStop = run !== null || status === "queued";
  const isConfirmed = await requestConfirmation({
    title: `Rewind ${id} to ${name}?`,
    body: `Its files go back to how they were then, and the agent is told on its next turn. What is there now is kept, and stays in the list to return to.`,
    confirmLabel: mustStop ? "Stop and rewind" : "Rewind",
  });
  const to = point.turn === null ? point.commit : String(point.turn);
  if (isConfirmed && (await sendCommand("task.rewind", { id, to, confirm: mustStop })))
    showToast(`${id} is at ${name}.`);
}

async function reassignTask({ id, run }: Card, agent: string): Promise<void> {
  const isConfirmed = await requestConfirmation({
    title: `Hand ${id} to ${agent}?`,
    body: `${run ? `${run.agent} is stopped. ` : ""}${agent} gets the brief, a summary of the conversation and the work so far, and goes on from there. That may cost money.`,
    confirmLabel: "Hand over",
  });
  if (isConfirmed) await sendCommand("task.handover", { id, agent });
}

function formatRewindLabel({ turn, agent }: RewindPointView): string {
  if (turn === null) return "Set aside by a rewind";
  return turn === 0 ? "The start" : `Turn ${turn} · ${agent}`;
}

function formatRewindDescription({ summary, asked: prompt }: RewindPointView): string | undefined {
  const text = (summary ?? prompt)?.replace(/[*`#]/g, "").replace(/\s+/g, " ");
  return text && text.length > MAX_DESCRIPTION_LENGTH ? `${text.slice(0, MAX_DESCRIPTION_LENGTH)}…` : text;
}

function RewindMenu({ card }: { card: Card }) {
  const { data, error } = useUncachedApi("task.turns", { id: card.id });
  const emptyText = error ? formatApiError(error) : data ? "It has had no turn yet" : "Loading…";
  return (
    <Menu
      aria-label="Rewind to"
      className="max-h-96 w-80 max-w-full"
      renderEmptyState={() => <p className="px-2 py-1.5 text-faint">{emptyText}</p>}
    >
      {data?.items.toReversed().map((point) => (
        <MenuItem
          key={point.turn ?? point.commit}
          label={formatRewindLabel(point)}
          description={formatRewindDescription(point)}
          hint={
            point.isCurrent
              ? "Now"
              : point.stat.files > 0
                ? `+${point.stat.added} −${point.stat.removed}`
                : undefined
          }
          isDisabled={point.isCurrent}
          onAction={() => rewindTask(card, point)}
        />
      ))}
    </Menu>
  );
}

export function RetryMenuItems({ card }: { card: Card }) {
  const otherAgentOptions = toAgentOptions(useAgents().filter(({ name }) => name !== card.agent));
  const hasStarted = isOpenStatus(card.status) && card.branch !== null;
  const { comparison } = card;
  return (
    <>
      {hasStarted && card.newBranch && (
        <SubmenuTrigger>
          <MenuItem label="Rewind to" icon={History} />
          <Submenu>
            <RewindMenu card={card} />
          </Submenu>
        </SubmenuTrigger>
      )}
      {hasStarted && !card.team && (
        <SubmenuTrigger>
          <MenuItem label="Hand over to" icon={ArrowRightLeft} />
          <Submenu>
            <OptionList
              label="Agent"
              options={otherAgentOptions}
              selected={[]}
              onChange={([agent]) => agent && reassignTask(card, agent)}
            />
          </Submenu>
        </SubmenuTrigger>
      )}
      {comparison && (
        <MenuItem
          label="Compare with its rivals"
          icon={GitCompareArrows}
          onAction={() => navigate(getComparisonHref(comparison))}
        />
      )}
    </>
  );
}
