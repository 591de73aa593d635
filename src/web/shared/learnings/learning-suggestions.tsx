import { type ReactNode, useState } from "react";
import type {
  LearningView,
  LearningSuggestions as SuggestionsOutput,
} from "../../../contract/operations/learning.ts";
import { describeLearningScope } from "../../../core/learning/learning-selection.ts";
import { useApi } from "../../api/queries.ts";
import { sendCommand } from "../../api/send-command.ts";
import { Button } from "../../ui/controls/button.tsx";
import { InlineTextForm } from "../../ui/forms/inline-text-form.tsx";
import { PageSection } from "../../ui/layout/page-section.tsx";
import { showToast } from "../../ui/overlays/toast.tsx";
import { MessageText } from "../../ui/text/message-text.tsx";
import { TaskLinks } from "./task-links.tsx";

/** Limit for each kind of suggestion. Further suggestions appear as the displayed ones are resolved. */
const MAX_SUGGESTION_COUNT = 3;

function SuggestionRow({ reason, children }: { reason: ReactNode; children: ReactNode }) {
  return (
    <div className="grid grid-cols-1 gap-2 px-4 py-3">
      <p className="text-faint text-xs">{reason}</p>
      {children}
    </div>
  );
}

function InstructionSuggestion({ name, agent, text, sources }: SuggestionsOutput["instructions"][number]) {
  const [isOpen, setOpen] = useState(false);

  async function adoptInstruction(instruction: string) {
    const result = await sendCommand("learning.adopt", { name, text: instruction });
    if (result) showToast(`Added to the instructions of ${agent}.`);
    return result;
  }

  const reason = (
    <>
      {agent} was told this in {sources.length} tasks: <TaskLinks ids={sources} />
    </>
  );
  return (
    <SuggestionRow reason={reason}>
      {isOpen ? (
        <InlineTextForm
          label={`Standing instruction for ${agent}`}
          submitLabel="Add instruction"
          initialText={text}
          draftKey={`instruction ${name}`}
          onSave={adoptInstruction}
          onClose={() => setOpen(false)}
        />
      ) : (
        <>
          <MessageText text={text} />
          <div className="flex flex-wrap gap-1.5">
            <Button onPress={() => setOpen(true)}>Make it a standing instruction</Button>
            <Button variant="ghost" onPress={() => sendCommand("learning.decline", { name })}>
              No thanks
            </Button>
          </div>
        </>
      )}
    </SuggestionRow>
  );
}

function MergeSuggestion({ group }: { group: LearningView[] }) {
  const [isOpen, setOpen] = useState(false);
  const [newest] = group;
  if (!newest) return null;
  return (
    <SuggestionRow reason={`These say nearly the same · ${describeLearningScope(newest)}`}>
      <ul className="grid list-disc gap-1 pl-4 marker:text-faint">
        {group.map(({ name, text }) => (
          <li key={name}>
            <MessageText text={text} />
          </li>
        ))}
      </ul>
      {isOpen ? (
        <InlineTextForm
          label="Merged learning"
          submitLabel="Merge"
          initialText={newest.text}
          draftKey={`merge ${newest.name}`}
          onSave={(text) => sendCommand("learning.merge", { names: group.map(({ name }) => name), text })}
          onClose={() => setOpen(false)}
        />
      ) : (
        <Button className="justify-self-start" onPress={() => setOpen(true)}>
          Merge into one
        </Button>
      )}
    </SuggestionRow>
  );
}

/** If `learningNames` is set, shows only the suggestions that involve one of those learnings. */
export function LearningSuggestions({ learningNames }: { learningNames?: string[] }) {
  const { data } = useApi("learning.suggest", {});
  const isRelevant = (names: string[]) =>
    !learningNames || names.some((name) => learningNames.includes(name));
  const instructions = data?.instructions.filter(({ names }) => isRelevant(names)) ?? [];
  const duplicates = data?.duplicates.filter((group) => isRelevant(group.map(({ name }) => name))) ?? [];
  if (instructions.length + duplicates.length === 0) return null;
  return (
    <PageSection title="Suggestions">
      {instructions.slice(0, MAX_SUGGESTION_COUNT).map((proposal) => (
        <InstructionSuggestion key={proposal.name} {...proposal} />
      ))}
      {duplicates.slice(0, MAX_SUGGESTION_COUNT).map((group) => (
        <MergeSuggestion key={group[0]?.name} group={group} />
      ))}
    </PageSection>
  );
}
