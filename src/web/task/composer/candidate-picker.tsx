import { GitCompareArrows } from "lucide-react";
import { useAgents } from "../../api/queries.ts";
import { MultiPicker } from "../../ui/controls/picker.tsx";
import { createSessionStorageStore } from "../../ui/forms/drafts.ts";
import { showErrorToast } from "../../ui/overlays/toast.tsx";
import { toAgentOptions } from "../labels.ts";

const MAX_CANDIDATE_COUNT = 3;

const useCandidateStore = createSessionStorageStore("composer rivals", { agents: [] as string[] });

/** The agents selected for a comparison. Each runs the composer's brief on a separate branch. */
export function useCandidateAgents() {
  return {
    agents: useCandidateStore((state) => state.agents),
    clear: () => useCandidateStore.setState({ agents: [] }),
  };
}

export function CandidatePicker() {
  const { agents } = useCandidateAgents();
  return (
    <MultiPicker
      label="Compare agents"
      placeholder="Compare"
      variant={agents.length > 0 ? "plain" : "ghost"}
      icon={GitCompareArrows}
      options={toAgentOptions(useAgents())}
      selected={agents}
      onChange={(selectedAgents) =>
        selectedAgents.length > MAX_CANDIDATE_COUNT
          ? showErrorToast("A comparison takes three agents at most.")
          : useCandidateStore.setState({ agents: selectedAgents })
      }
    />
  );
}
