import type { MissionPage } from "../../../core/missions/stages.ts";
import { useLiveApi } from "../../api/queries.ts";
import { QueryBoundary } from "../../api/query-boundary.tsx";
import { sendCommand } from "../../api/send-command.ts";
import { SHARED_PAGE_TITLES, type SharedMissionPage } from "../../navigation/mission-routes.ts";
import { CopyButton } from "../../ui/text/code-block.tsx";
import { EditableDocument } from "./editable-document.tsx";
import { DigestList } from "./fleet/digest-list.tsx";

const PAGE_MESSAGES: Record<MissionPage, { description: string; placeholder: string }> = {
  directives: {
    description: "Every agent of every mission is given these.",
    placeholder: "Standing rules, such as: add a test with each change, and never alter a public API.",
  },
  context: {
    description: "Every agent of every mission is given this.",
    placeholder: "What the missions are for: who the users are, what matters this quarter, what can wait.",
  },
  log: {
    description: "Change a mission's status, priority, fleet or overview here, and its dossier follows.",
    placeholder: "Each mission gets a block here.",
  },
};

function SharedPageEditor({ page }: { page: MissionPage }) {
  return (
    <QueryBoundary query={useLiveApi("mission.page", { page })}>
      {({ file, text }) => (
        <>
          <EditableDocument
            title={SHARED_PAGE_TITLES[page]}
            draftKey={`missions ${page}`}
            saved={text}
            placeholder={PAGE_MESSAGES[page].placeholder}
            titleAction={<CopyButton label="Copy its path" text={file} />}
            onSave={(editedText, baseText) =>
              sendCommand("mission.save", { page, text: editedText, was: baseText })
            }
          />
          <p className="mt-2 text-faint text-xs">{PAGE_MESSAGES[page].description}</p>
        </>
      )}
    </QueryBoundary>
  );
}

export function SharedPageView({ page }: { page: SharedMissionPage }) {
  return (
    <div className="relative min-h-0 flex-1 overflow-y-auto">
      <div className="mx-auto max-w-3xl px-4 py-6">
        {page === "digests" ? <DigestList /> : <SharedPageEditor key={page} page={page} />}
      </div>
    </div>
  );
}
