import { ArrowUp, Plus, X } from "lucide-react";
import { useState } from "react";
import type { TeamView } from "../../../contract/views/agents.ts";
import { findMostSeniorAgent } from "../../../core/agents/agent-profile.ts";
import { useAgents } from "../../api/queries.ts";
import { useCommandSender } from "../../api/send-command.ts";
import { toAgentOptions } from "../../task/labels.ts";
import { Button, IconButton } from "../../ui/controls/button.tsx";
import { Picker } from "../../ui/controls/picker.tsx";
import { TextArea, TextField } from "../../ui/forms/field.tsx";
import { InlineField } from "../../ui/forms/inline-field.tsx";
import { FormDialog } from "../../ui/overlays/form-dialog.tsx";

/** `key` is a React key that is stable when members are reordered. */
type MemberDraft = TeamView["members"][number] & { key: number };

function TeamMemberFields({
  members,
  nextMemberName,
  onChange,
}: {
  members: MemberDraft[];
  nextMemberName: string;
  onChange(members: MemberDraft[]): void;
}) {
  const options = toAgentOptions(useAgents());
  const nextKey = Math.max(0, ...members.map(({ key }) => key)) + 1;
  return (
    <fieldset className="grid min-w-0 grid-cols-1 gap-2">
      <legend className="mb-1.5 font-medium">Members, in the order that the lead prefers them</legend>
      {members.map((member, index) => {
        const updateMember = (changes: Partial<MemberDraft>) =>
          onChange(members.with(index, { ...member, ...changes }));
        const otherMembers = members.toSpliced(index, 1);
        const memberNumber = index + 1;
        return (
          <div key={member.key} className="flex flex-wrap items-center gap-1.5 rounded-lg bg-well p-1.5">
            <div className="flex w-40">
              <Picker
                label={`Member ${memberNumber}`}
                options={options}
                value={member.agent}
                onChange={(agent) => updateMember({ agent })}
              />
            </div>
            <input
              aria-label={`Guidance for member ${memberNumber}`}
              placeholder="What to give it"
              className="input flex-1 basis-44 max-sm:order-1"
              value={member.guidance ?? ""}
              onChange={({ target }) => updateMember({ guidance: target.value })}
            />
            <input
              aria-label={`Model of member ${memberNumber}`}
              placeholder="Its own model"
              className="input w-30 font-mono text-xs max-sm:order-1"
              value={member.model ?? ""}
              onChange={({ target }) => updateMember({ model: target.value })}
            />
            <div className="ml-auto flex">
              <IconButton
                icon={ArrowUp}
                label={`Move member ${memberNumber} up`}
                isDisabled={index === 0}
                onPress={() => onChange(otherMembers.toSpliced(index - 1, 0, member))}
              />
              <IconButton
                icon={X}
                label={`Remove member ${memberNumber}`}
                isDisabled={otherMembers.length === 0}
                onPress={() => onChange(otherMembers)}
              />
            </div>
          </div>
        );
      })}
      <Button
        icon={Plus}
        variant="ghost"
        className="justify-self-start"
        onPress={() => onChange([...members, { key: nextKey, agent: nextMemberName }])}
      >
        Add member
      </Button>
    </fieldset>
  );
}

export function TeamDialog({
  team,
  existingNames,
  onClose,
}: {
  team: TeamView | null;
  existingNames: string[];
  onClose(): void;
}) {
  const agents = useAgents();
  const readyAgents = agents.filter(({ health }) => health === "ready");
  const [name, setName] = useState(team?.name ?? "");
  const [lead, setLead] = useState(team?.lead ?? (findMostSeniorAgent(readyAgents) ?? agents[0])?.name ?? "");
  const selectNextMember = (memberNames: string[]) =>
    readyAgents.find((agent) => agent.name !== lead && !memberNames.includes(agent.name))?.name ?? lead;
  const [members, setMembers] = useState<MemberDraft[]>(
    (team?.members ?? [{ agent: selectNextMember([]) }]).map((member, key) => ({ ...member, key })),
  );
  const [parallel, setParallel] = useState(String(team?.parallel ?? 3));
  const [instructions, setInstructions] = useState(team?.instructions ?? "");
  const sender = useCommandSender();
  const isDuplicateName = !team && existingNames.includes(name.trim());
  const saveTeam = async () =>
    !isDuplicateName &&
    sender.send("team.set", {
      name: name.trim(),
      lead,
      members: members.map(({ agent, guidance, model }) => ({
        agent,
        guidance: guidance?.trim() || undefined,
        model: model?.trim() || undefined,
      })),
      parallel: Number(parallel),
      instructions,
    });
  const error = isDuplicateName ? "There is a team of that name already. Choose another." : sender.error;
  return (
    <FormDialog
      wide
      title={team?.name ?? "Add a team"}
      submitLabel="Save"
      sender={{ ...sender, error }}
      onSubmit={saveTeam}
      onClose={onClose}
    >
      {!team && (
        <TextField autoFocus required label="Name" placeholder="web" value={name} onChange={setName} />
      )}
      <InlineField label="Lead">
        <Picker label="Lead" options={toAgentOptions(agents)} value={lead} onChange={setLead} />
      </InlineField>
      <TeamMemberFields
        members={members}
        nextMemberName={selectNextMember(members.map(({ agent }) => agent))}
        onChange={setMembers}
      />
      <InlineField label="Members at work at once">
        <input
          required
          aria-label="Members at work at once"
          type="number"
          min={1}
          max={100}
          className="input w-20"
          value={parallel}
          onChange={({ target }) => setParallel(target.value)}
        />
      </InlineField>
      <TextArea label="Instructions for the lead" value={instructions} onChange={setInstructions} />
    </FormDialog>
  );
}
