import { RotateCw, X } from "lucide-react";
import { useState } from "react";
import type { MissionView } from "../../../../contract/views/missions.ts";
import { formatCriterion } from "../../../../core/task/criteria.ts";
import type { Criterion } from "../../../../core/task/task-fields.ts";
import { sendCommand } from "../../../api/send-command.ts";
import { GoalsMeter } from "../../../shared/missions/mission-indicators.tsx";
import { editTask, reverifyTask } from "../../../task/actions/task-commands.ts";
import { Badge } from "../../../ui/badge.tsx";
import { Button, IconButton } from "../../../ui/controls/button.tsx";
import { Picker } from "../../../ui/controls/picker.tsx";
import { useTextDraft } from "../../../ui/forms/drafts.ts";
import { PageSection } from "../../../ui/layout/page-section.tsx";
import { showToast } from "../../../ui/overlays/toast.tsx";
import { CodeBlock, Disclosure } from "../../../ui/text/code-block.tsx";
import { MessageText } from "../../../ui/text/message-text.tsx";

type VerificationMethod = "evidence" | "check";

function saveCriteria(mission: MissionView, criteria: Criterion[]) {
  return editTask(mission, { criteria: criteria.map(formatCriterion) });
}

async function removeCriterion(mission: MissionView, index: number) {
  if (await saveCriteria(mission, mission.criteria.toSpliced(index, 1)))
    showToast("Removed the criterion.", {
      label: "Undo",
      run: () => saveCriteria(mission, mission.criteria),
    });
}

function CriterionCheck({ mission, command }: { mission: MissionView; command: string }) {
  const result = mission.results.find((checkResult) => checkResult.command === command);
  const code = <code className="truncate text-xs">{command}</code>;
  if (!result)
    return (
      <p className="flex items-center gap-2 text-faint">
        <Badge>Not run</Badge>
        {code}
      </p>
    );
  const outcome = <Badge tone={result.passed ? "good" : "bad"}>{result.passed ? "Passed" : "Failed"}</Badge>;
  return (
    <Disclosure
      summary={
        <>
          {outcome}
          {code}
        </>
      }
    >
      <CodeBlock>{result.output || "It printed nothing."}</CodeBlock>
    </Disclosure>
  );
}

function CriterionRow({ mission, index }: { mission: MissionView; index: number }) {
  const missionCriterion = mission.criteria[index];
  if (!missionCriterion) return null;
  const { text, check, evidence, met, ticked: isManuallyMet } = missionCriterion;
  const audits = mission.audit.map((result) => ({
    criterion: result.criterion,
    by: `The audit (${result.met ? "met" : "not met"})`,
    text: result.evidence,
  }));
  const notes = [...mission.evidenceNotes, ...audits].filter(({ criterion }) => criterion === text);
  return (
    <li className="flex items-start gap-2 px-3 py-2">
      <div className="grid min-w-0 flex-1 grid-cols-1 gap-1">
        <label className="flex gap-2">
          <input
            type="checkbox"
            className="mt-0.75 size-3.5 shrink-0"
            checked={met}
            disabled={check !== null || (met && !isManuallyMet)}
            onChange={() =>
              sendCommand("mission.tick", { name: mission.name, condition: text, undo: isManuallyMet })
            }
          />
          <MessageText text={text} />
        </label>
        <div className="grid grid-cols-1 gap-1 pl-5.5 text-xs empty:hidden">
          {check && <CriterionCheck mission={mission} command={check} />}
          {evidence && (
            <p className="text-faint">
              <MessageText text={`Evidence: ${evidence}`} />
            </p>
          )}
          {notes.map((note, noteIndex) => (
            <p key={noteIndex} className="border-l-2 pl-2 text-soft">
              <span className="font-medium">{note.by}: </span>
              <MessageText text={note.text} />
            </p>
          ))}
        </div>
      </div>
      <IconButton
        size="small"
        icon={X}
        label={`Remove ${text}`}
        className="-my-0.5"
        onPress={() => removeCriterion(mission, index)}
      />
    </li>
  );
}

function NewCriterionForm({ mission }: { mission: MissionView }) {
  const [text, setText] = useTextDraft(`${mission.id} condition`);
  const [detail, setDetail] = useTextDraft(`${mission.id} proof`);
  const [method, setMethod] = useState<VerificationMethod>("evidence");

  async function addCriterion() {
    const newCriterion = {
      text: text.trim(),
      ticked: false,
      check: null,
      evidence: null,
      [method]: detail.trim() || null,
    };
    if (!newCriterion.text || !(await saveCriteria(mission, [...mission.criteria, newCriterion]))) return;
    setText("");
    setDetail("");
  }

  return (
    <form
      className="flex flex-wrap items-center gap-1.5 p-2"
      onSubmit={(event) => {
        event.preventDefault();
        void addCriterion();
      }}
    >
      <input
        aria-label="New criterion"
        placeholder="Add a criterion"
        className="input grow basis-56"
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
      {text && (
        <>
          <Picker<VerificationMethod>
            label="Shown by"
            options={[
              { value: "evidence", label: "Evidence", description: "You tick it once you have seen this" },
              { value: "check", label: "Check", description: "Met when this command passes" },
            ]}
            value={method}
            onChange={setMethod}
          />
          <input
            aria-label={method === "check" ? "Its check command" : "Its evidence"}
            placeholder={method === "check" ? "npm test" : "What would show it"}
            className="input grow basis-32"
            value={detail}
            onChange={(event) => setDetail(event.target.value)}
          />
          <Button type="submit" size="large">
            Add
          </Button>
        </>
      )}
    </form>
  );
}

export function MissionCriteria({ mission }: { mission: MissionView }) {
  return (
    <PageSection
      title="Done when"
      action={
        <span className="flex items-center gap-2">
          {mission.canVerify && (
            <Button size="small" icon={RotateCw} onPress={() => reverifyTask(mission)}>
              Verify
            </Button>
          )}
          <span className="flex w-36">
            <GoalsMeter goals={mission.goals} />
          </span>
        </span>
      }
    >
      {mission.criteria.length > 0 && (
        <ul className="divide-y">
          {mission.criteria.map(({ text }, index) => (
            <CriterionRow key={`${index} ${text}`} mission={mission} index={index} />
          ))}
        </ul>
      )}
      <NewCriterionForm mission={mission} />
    </PageSection>
  );
}
