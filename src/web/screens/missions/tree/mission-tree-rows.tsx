import clsx from "clsx";
import { BookOpen, ChevronRight, Copy, FileText, PanelRight, SquareArrowOutUpRight } from "lucide-react";
import type { ReactNode } from "react";
import { Button, TreeItem, TreeItemContent } from "react-aria-components";
import { navigate } from "wouter/use-browser-location";
import type { MissionName } from "../../../../contract/views/missions.ts";
import { useApi, useLiveApi } from "../../../api/queries.ts";
import {
  getDocumentHref,
  getMissionHref,
  getMissionPath,
  withProjectParameter,
} from "../../../navigation/mission-routes.ts";
import { TaskMenu } from "../../../task/actions/task-menu.tsx";
import { TaskStateIcon } from "../../../task/indicators/task-indicators.tsx";
import { Menu, MenuItem } from "../../../ui/controls/menu.tsx";
import { showToast } from "../../../ui/overlays/toast.tsx";
import { STAGE_ICON_STATES, STAGE_LABELS } from "../mission-data.ts";
import { MissionMenu } from "../mission-menu.tsx";

export interface MissionTreeActions {
  /** URL of the open item. */
  currentHref: string;
  onOpen(): void;
  onMenu(row: Element, menu: ReactNode): void;
}

interface TreeRowProps {
  /** Link target, which is also the row's unique id. */
  href: string;
  label: string;
  /** Text description of the state that `marker` displays. */
  state?: string;
  marker: ReactNode;
  menu: ReactNode;
  actions: MissionTreeActions;
  isExpandable?: boolean;
  children?: ReactNode;
}

function TreeRow({ href, label, state, marker, menu, actions, isExpandable, children }: TreeRowProps) {
  return (
    <TreeItem
      id={href}
      textValue={label}
      hasChildItems={isExpandable}
      className={clsx(
        "flex h-7 cursor-default items-center gap-1.5 rounded-md pr-2 -outline-offset-2 hover:bg-wash",
        !isExpandable && "pl-8 text-soft",
        actions.currentHref === href && "bg-wash font-medium text-ink",
      )}
      onAction={() => {
        navigate(href);
        actions.onOpen();
      }}
      onContextMenu={(event) => {
        event.preventDefault();
        actions.onMenu(event.currentTarget, menu);
      }}
    >
      <TreeItemContent>
        {({ isExpanded }) => (
          <>
            {isExpandable && (
              <Button
                slot="chevron"
                className="-mr-1.5 grid size-6 shrink-0 place-items-center rounded text-faint hover:text-ink"
              >
                <ChevronRight className={clsx("size-3 transition-transform", isExpanded && "rotate-90")} />
              </Button>
            )}
            {marker}
            <span title={state ? `${label}: ${state}` : label} className="truncate">
              {label}
            </span>
          </>
        )}
      </TreeItemContent>
      {children}
    </TreeItem>
  );
}

function FileMenu({ href, file }: { href: string; file: string }) {
  const copyPath = () => navigator.clipboard.writeText(file).then(() => showToast(`Copied \`${file}\`.`));
  return (
    <Menu aria-label="Actions for the file" autoFocus="first">
      <MenuItem label="Open" icon={SquareArrowOutUpRight} onAction={() => navigate(href)} />
      <MenuItem label="Copy its path" icon={Copy} onAction={copyPath} />
    </Menu>
  );
}

function OperationMenu({ id, href }: { id: string; href: string }) {
  const { data } = useApi("task.show", { id });
  if (data) return <TaskMenu card={data} />;
  return (
    <Menu aria-label={`Actions for ${id}`}>
      <MenuItem label="Open" icon={PanelRight} onAction={() => navigate(href)} />
    </Menu>
  );
}

function MissionContextMenu({ name }: { name: string }) {
  const { data } = useLiveApi("mission.show", { name });
  return data && <MissionMenu mission={data} />;
}

function MissionChildRows({ name, actions }: { name: string; actions: MissionTreeActions }) {
  const mission = useLiveApi("mission.show", { name }).data;
  const documents = useApi("mission.files", { name }).data?.items;
  // Waits for both queries, so that late rows do not shift the row under the pointer.
  if (!mission || !documents) return null;
  const { file, folder: directory, operations } = mission;
  const files = [
    { href: getMissionHref(name, "files"), label: "Dossier", file, Icon: BookOpen },
    ...documents.map(({ path }) => ({
      href: getDocumentHref(name, path),
      label: path,
      file: `${directory}/docs/${path}`,
      Icon: FileText,
    })),
  ];
  return (
    <>
      {files.map(({ href, label, file, Icon }) => (
        <TreeRow
          key={href}
          href={href}
          label={label}
          marker={<Icon className="text-faint" />}
          menu={<FileMenu href={href} file={file} />}
          actions={actions}
        />
      ))}
      {operations.map(({ id, title, state }) => {
        const href = withProjectParameter(`${getMissionPath(name)}/${id}/chat`);
        return (
          <TreeRow
            key={id}
            href={href}
            label={title}
            state={state}
            marker={<TaskStateIcon state={state} />}
            menu={<OperationMenu id={id} href={href} />}
            actions={actions}
          />
        );
      })}
    </>
  );
}

export function MissionTreeRow({
  mission,
  isExpanded,
  actions,
}: {
  mission: MissionName;
  isExpanded: boolean;
  actions: MissionTreeActions;
}) {
  return (
    <TreeRow
      isExpandable
      href={getMissionHref(mission.name)}
      label={mission.name}
      state={STAGE_LABELS[mission.stage]}
      marker={<TaskStateIcon state={STAGE_ICON_STATES[mission.stage]} />}
      menu={<MissionContextMenu name={mission.name} />}
      actions={actions}
    >
      {isExpanded && <MissionChildRows name={mission.name} actions={actions} />}
    </TreeRow>
  );
}
