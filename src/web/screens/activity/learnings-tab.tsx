import { Folder, Lightbulb, Plus } from "lucide-react";
import { useState } from "react";
import { useApi, useProjects } from "../../api/queries.ts";
import { QueryBoundary } from "../../api/query-boundary.tsx";
import { sendCommand } from "../../api/send-command.ts";
import { useBoardView } from "../../navigation/board-view.ts";
import { LearningRow } from "../../shared/learnings/learning-row.tsx";
import { LearningSuggestions } from "../../shared/learnings/learning-suggestions.tsx";
import { useDefaultProject } from "../../task/properties/default-properties.ts";
import { Button } from "../../ui/controls/button.tsx";
import { Picker, toPickerOptions } from "../../ui/controls/picker.tsx";
import { InlineTextForm } from "../../ui/forms/inline-text-form.tsx";
import { EmptyState } from "../../ui/layout/empty-state.tsx";
import { PageSection } from "../../ui/layout/page-section.tsx";
import { Pagination } from "../../ui/lists/pagination.tsx";
import { Disclosure } from "../../ui/text/code-block.tsx";

const PAGE_SIZE = 25;

function useLearningList(retired: boolean) {
  const [offset, setOffset] = useState(0);
  const query = useApi("learning.list", {
    project: useBoardView().project?.[0],
    retired,
    limit: PAGE_SIZE,
    offset,
  });
  const total = query.data?.total ?? 0;
  // Returns to the previous page when the last row of the current page is removed.
  if (query.data && offset > 0 && offset >= total) setOffset(offset - PAGE_SIZE);
  const rows = query.data?.items.map((learning) => (
    <LearningRow key={learning.name} learning={learning} className="px-4 pt-3 pb-1.5" />
  ));
  return {
    query,
    total,
    rows,
    pager: <Pagination offset={offset} size={PAGE_SIZE} total={total} onChange={setOffset} />,
  };
}

function NewLearningForm({ onClose }: { onClose(): void }) {
  const [selectedProject, setSelectedProject] = useState<string | null>(null);
  const project = useDefaultProject(selectedProject);
  const options = toPickerOptions(useProjects().map(({ name }) => name));
  return (
    <div className="px-4 py-3">
      <InlineTextForm
        label="What should runs in this project do?"
        submitLabel="Add"
        initialText=""
        draftKey="new learning"
        onSave={(text) => sendCommand("learning.add", { text, project: project ?? undefined })}
        onClose={onClose}
      >
        <Picker
          label="Project"
          icon={Folder}
          options={options}
          value={project}
          onChange={setSelectedProject}
        />
      </InlineTextForm>
    </div>
  );
}

export function LearningsTab() {
  const activeList = useLearningList(false);
  const retiredList = useLearningList(true);
  const [isAdding, setAdding] = useState(false);
  const actions = (
    <div className="flex items-center gap-2">
      {activeList.pager}
      <Button icon={Plus} onPress={() => setAdding(true)}>
        New learning
      </Button>
    </div>
  );
  return (
    <QueryBoundary query={activeList.query}>
      {() => (
        <div className="grid grid-cols-1 gap-6">
          <LearningSuggestions />
          <PageSection title="Learnings" action={actions}>
            {isAdding && <NewLearningForm onClose={() => setAdding(false)} />}
            {activeList.rows}
            {activeList.total === 0 && !isAdding && (
              <EmptyState
                icon={Lightbulb}
                title="No learnings yet"
                text="Score a result and say what the next run should do differently. That run is then given your words."
              />
            )}
          </PageSection>
          {retiredList.total > 0 && (
            <Disclosure summary={`${retiredList.total} retired`}>
              {retiredList.pager}
              <div className="card divide-y">{retiredList.rows}</div>
            </Disclosure>
          )}
        </div>
      )}
    </QueryBoundary>
  );
}
