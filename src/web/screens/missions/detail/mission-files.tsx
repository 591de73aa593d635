import clsx from "clsx";
import { BookOpen, FilePlus, FileText, type LucideIcon } from "lucide-react";
import { Link } from "wouter";
import type { MissionView } from "../../../../contract/views/missions.ts";
import { useApi, useLiveApi } from "../../../api/queries.ts";
import { QueryBoundary } from "../../../api/query-boundary.tsx";
import { sendCommand } from "../../../api/send-command.ts";
import { getDocumentHref, getMissionHref } from "../../../navigation/mission-routes.ts";
import { Button } from "../../../ui/controls/button.tsx";
import { CopyButton } from "../../../ui/text/code-block.tsx";
import { RelativeTime } from "../../../ui/text/time.tsx";
import { EditableDocument } from "../editable-document.tsx";
import { openMissionDialog } from "../mission-commands.ts";

function DossierEditor({ mission: { id, name } }: { mission: MissionView }) {
  return (
    <QueryBoundary query={useLiveApi("mission.dossier", { name })}>
      {({ file, text }) => (
        <EditableDocument
          title="mission.md"
          draftKey={`${id} dossier`}
          saved={text}
          placeholder="The dossier is empty."
          titleAction={<CopyButton label="Copy its path" text={file} />}
          onSave={(editedText, baseText) =>
            sendCommand("mission.revise", { name, text: editedText, was: baseText })
          }
        />
      )}
    </QueryBoundary>
  );
}

function DocumentEditor({ mission: { id, name }, path }: { mission: MissionView; path: string }) {
  return (
    <QueryBoundary query={useApi("mission.read", { name, path })}>
      {({ file, text }) => (
        <EditableDocument
          title={path}
          draftKey={`${id} document ${path}`}
          saved={text}
          placeholder="Nothing is written here yet. The mission's agents can read what you add."
          isMarkdown={/\.(?:md|markdown)$/i.test(path)}
          titleAction={<CopyButton label="Copy its path" text={file} />}
          onSave={(editedText, baseText) =>
            sendCommand("mission.write", { name, path, text: editedText, was: baseText })
          }
        />
      )}
    </QueryBoundary>
  );
}

interface FileRowProps {
  href: string;
  icon: LucideIcon;
  label: string;
  at: string;
  isCurrent: boolean;
}

function FileRow({ href, icon: Icon, label, at, isCurrent }: FileRowProps) {
  return (
    <Link
      href={href}
      title={label}
      aria-current={isCurrent ? "page" : undefined}
      className={clsx(
        "flex h-7 items-center gap-1.5 rounded-md px-2 hover:bg-wash",
        isCurrent && "bg-wash font-medium",
      )}
    >
      <Icon className="text-faint" />
      <span className="min-w-0 flex-1 truncate">{label}</span>
      <RelativeTime at={at} />
    </Link>
  );
}

export function MissionFiles({ mission, document }: { mission: MissionView; document: string | null }) {
  const { name } = mission;
  return (
    <div className="grid @2xl:grid-cols-[14rem_minmax(0,1fr)] grid-cols-1 items-start gap-4">
      <nav aria-label="Files" className="grid grid-cols-1 gap-px">
        <FileRow
          href={getMissionHref(name, "files")}
          icon={BookOpen}
          label="Dossier"
          at={mission.updatedAt}
          isCurrent={document === null}
        />
        <QueryBoundary query={useApi("mission.files", { name })}>
          {({ items }) =>
            items.map(({ path, updatedAt }) => (
              <FileRow
                key={path}
                href={getDocumentHref(name, path)}
                icon={FileText}
                label={path}
                at={updatedAt}
                isCurrent={document === path}
              />
            ))
          }
        </QueryBoundary>
        <Button
          variant="ghost"
          icon={FilePlus}
          className="justify-start! px-2!"
          onPress={() => openMissionDialog({ dialog: "document", name })}
        >
          New document
        </Button>
      </nav>
      {document === null ? (
        <DossierEditor mission={mission} />
      ) : (
        <DocumentEditor key={document} mission={mission} path={document} />
      )}
    </div>
  );
}
