/** State of the composer form, which persists across a reload of the tab. */

import { create } from "zustand";
import { isFullBrief, joinBrief, splitBrief } from "../../../core/task/brief.ts";
import type { Criterion } from "../../../core/task/task-fields.ts";
import { joinParagraphs } from "../../../core/text/paragraphs.ts";
import {
  createSessionStorageStore,
  removeSentFiles,
  removeSentText,
  useDraftFiles,
  useTextDraft,
} from "../../ui/forms/drafts.ts";
import { useCriterionDraft } from "../criteria/criteria-editor.tsx";
import { useDefaultProperties } from "../properties/default-properties.ts";
import type { TaskProperties } from "../properties/property-controls.tsx";
import type { CadenceDraft } from "../scheduling/cadence-fields.tsx";
import { useCandidateAgents } from "./candidate-picker.tsx";

interface BriefDraft {
  isFull: boolean;
  good: string;
  constraints: string;
  criteria: Criterion[];
  isScheduled: boolean;
  scheduleName: string;
  cadence: CadenceDraft;
}

const EMPTY_BRIEF: BriefDraft = {
  isFull: false,
  good: "",
  constraints: "",
  criteria: [],
  isScheduled: false,
  scheduleName: "",
  cadence: { kind: "cron", cron: "0 9 * * 1", every: "1d", tz: null },
};

const FULL_BRIEF_DEFAULTS = { mode: "plan", review: "score" } as const;

const useBriefStore = createSessionStorageStore("composer brief", EMPTY_BRIEF);
const useSelectedProperties = createSessionStorageStore<Partial<TaskProperties>>("composer", {});

/** The previous task's project and agent, used as defaults for the next task. The permission is never carried over. */
const useLastProperties = create<Partial<TaskProperties>>(() => ({}));

export function useComposerDraft() {
  const [text, setText] = useTextDraft("composer");
  const [title, setTitle] = useTextDraft("composer title");
  const [files, setFiles] = useDraftFiles("composer");
  const newCriterion = useCriterionDraft("composer");
  const brief = useBriefStore();
  const { isFull, good, constraints } = brief;
  const selectedProperties = useSelectedProperties();
  const requestedProperties =
    isFull || isFullBrief(text) ? { ...FULL_BRIEF_DEFAULTS, ...selectedProperties } : selectedProperties;
  const values = useDefaultProperties(requestedProperties, useLastProperties());
  const candidateSelection = useCandidateAgents();
  const isScheduled = isFull && brief.isScheduled;

  return {
    ...{
      text,
      setText,
      title,
      setTitle,
      files,
      setFiles,
      brief,
      selectedProperties,
      requestedProperties,
      values,
    },
    prompt: isFull ? joinBrief({ goal: text, good, constraints }) : text,
    // Includes a criterion that has been typed but not yet added.
    criteria: isFull
      ? [...brief.criteria, ...(newCriterion.draftCriterion ? [newCriterion.draftCriterion] : [])]
      : [],
    isScheduled,
    candidateAgents: candidateSelection.agents,
    isCompared: candidateSelection.agents.length > 0 && !isScheduled,
    controls: {
      values,
      onChange: (changes: Partial<TaskProperties>) => useSelectedProperties.setState(changes),
    },
    setBrief: (changes: Partial<BriefDraft>) => useBriefStore.setState(changes),

    /** Switches to the full brief and splits the sections of pasted text into its fields. */
    expandBrief() {
      const sections = splitBrief(text);
      setText(sections.goal);
      useBriefStore.setState({
        isFull: true,
        good: joinParagraphs(good, sections.good),
        constraints: joinParagraphs(constraints, sections.constraints),
      });
    },

    /** Clears the submitted values. A collapsed full brief was not submitted, so its fields are preserved. */
    clear() {
      removeSentText("composer", text);
      removeSentFiles("composer", files);
      setTitle("");
      candidateSelection.clear();
      useLastProperties.setState({ project: values.project, agent: values.agent });
      useSelectedProperties.setState({}, true);
      if (!isFull) return;
      newCriterion.clear();
      useBriefStore.setState(EMPTY_BRIEF, true);
    },
  };
}

export type ComposerDraft = ReturnType<typeof useComposerDraft>;
