import { CircleDashed, MessageCircleQuestion } from "lucide-react";
import { useState } from "react";
import type { OperationOutput } from "../../../contract/index.ts";
import { analyseBrief } from "../../../core/prompts/brief-analysis.ts";
import { USER_ASSIGNEE } from "../../../core/task/vocabulary.ts";
import { useAgents, useApi, useProjects, useSettings, useUncachedApi } from "../../api/queries.ts";
import { useCommandSender } from "../../api/send-command.ts";
import { Button } from "../../ui/controls/button.tsx";
import { Markdown } from "../../ui/text/markdown.tsx";
import { ErrorMessage, MessageText } from "../../ui/text/message-text.tsx";
import { useDebouncedValue } from "../../ui/text/time.tsx";
import { formatShortUsage } from "../labels.ts";
import { useDefaultAgent } from "../properties/property-controls.tsx";
import { toCadenceInput } from "../scheduling/cadence-fields.tsx";
import type { ComposerDraft } from "./composer-draft.ts";
import { buildTemplateInput } from "./operation-inputs.ts";

/** Returns the agent that would run the brief: the team's lead, else the selected agent, else the default agent. */
function useResolvedAgent({ values }: ComposerDraft) {
  const lead = useApi("team.list", {}).data?.items.find(({ name }) => name === values.team)?.lead;
  const defaultAgentName = useDefaultAgent(values.project)?.name;
  return useAgents().find(({ name }) => name === (lead ?? values.agent ?? defaultAgentName));
}

function useBriefPreview(draft: ComposerDraft) {
  const { values, prompt, criteria, isScheduled } = draft;
  const settings = useSettings();
  const resolvedAgent = useResolvedAgent(draft);
  const project = useProjects().find(({ name }) => name === values.project);
  const branches = useUncachedApi(
    "project.branches",
    { name: values.project ?? "" },
    values.project !== null,
  ).data;
  const cadence = useUncachedApi(
    "schedule.preview",
    toCadenceInput(useDebouncedValue(draft.brief.cadence)),
    isScheduled,
  ).data;
  return analyseBrief({
    ...values,
    ...(isScheduled && { needs: [], newBranch: true }),
    prompt,
    criteria,
    agent: values.agent === USER_ASSIGNEE ? USER_ASSIGNEE : (resolvedAgent?.title ?? null),
    ceiling: resolvedAgent?.access ?? "full",
    ...(draft.isCompared && {
      agent: `each of ${new Intl.ListFormat("en-GB").format(draft.candidateAgents)}`,
      ceiling: "full",
      team: null,
      newBranch: true,
    }),
    base: values.base ?? branches?.base ?? null,
    auditor: values.auditor ?? project?.auditor ?? null,
    maxCost: values.maxCost ?? settings?.["budget.taskCost"] ?? null,
    maxTokens: values.maxTokens ?? settings?.["budget.taskTokens"] ?? null,
    turns: settings?.["limits.turns"] ?? 0,
    projectCheck: project?.check ?? null,
    cadence: isScheduled ? (cadence?.words ?? "On its schedule") : null,
  });
}

function AgentInterpretation({ draft }: { draft: ComposerDraft }) {
  const resolvedAgent = useResolvedAgent(draft);
  const { send, pending, error } = useCommandSender();
  const [response, setResponse] = useState<{
    inputKey: string;
    reply: OperationOutput<"brief.read">["reply"];
  } | null>(null);
  const input = buildTemplateInput(draft);
  const currentInputKey = JSON.stringify([input.prompt, input.criteria]);
  if (!resolvedAgent) return null;

  async function requestInterpretation() {
    const output = await send("brief.read", { ...input, ask: true });
    if (output) setResponse({ inputKey: currentInputKey, reply: output.reply });
  }

  const { reply } = response ?? {};
  const captionParts = [
    reply?.agent,
    reply?.usage && formatShortUsage(reply.usage),
    response?.inputKey !== currentInputKey && "before your last edit",
  ];
  return (
    <>
      {reply && (
        <div role="status" aria-label="The agent's reading" className="grid grid-cols-1 gap-1 border-t pt-2">
          <p className="text-faint text-xs">{captionParts.filter(Boolean).join(" · ")}</p>
          <Markdown text={reply.text} />
        </div>
      )}
      <ErrorMessage text={error} />
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
        <Button
          size="small"
          icon={MessageCircleQuestion}
          isPending={pending !== null}
          isDisabled={!draft.text.trim()}
          onPress={requestInterpretation}
        >
          Ask for the agent's own reading
        </Button>
        <span className="text-faint text-xs">One model call</span>
      </div>
    </>
  );
}

export function BriefPreview({ draft }: { draft: ComposerDraft }) {
  const { sentences, gaps } = useBriefPreview(draft);
  return (
    <section aria-label="My read of this brief" className="grid grid-cols-1 gap-2 rounded-lg bg-well p-3">
      <h2 className="font-medium">My read of this brief</h2>
      <p className="text-soft">
        <MessageText text={sentences.join(" ")} />
      </p>
      {gaps.length > 0 && (
        <ul aria-label="Missing" className="grid gap-1 text-xs">
          {gaps.map((gap) => (
            <li key={gap} className="flex gap-1.5">
              <CircleDashed className="mt-px text-faint" />
              {gap}
            </li>
          ))}
        </ul>
      )}
      <AgentInterpretation draft={draft} />
    </section>
  );
}
