import { useEffect } from "react";
import { DispatchDialog } from "../fleet/dispatch-dialog.tsx";
import { closeMissionDialog, useMissionDialog } from "../mission-commands.ts";
import { NewDocumentDialog, NewMissionDialog, NewOperationDialog } from "./creation-dialogs.tsx";
import { ActivateMissionDialog, CompleteMissionDialog } from "./stage-transition-dialogs.tsx";

export function MissionDialogs() {
  const { open } = useMissionDialog();
  useEffect(() => closeMissionDialog, []);
  switch (open?.dialog) {
    case "mission":
      return <NewMissionDialog />;
    case "operation":
      return <NewOperationDialog name={open.name} />;
    case "document":
      return <NewDocumentDialog name={open.name} />;
    case "activate":
      return <ActivateMissionDialog name={open.name} />;
    case "complete":
      return <CompleteMissionDialog name={open.name} />;
    case "dispatch":
      return <DispatchDialog name={open.name} onClose={closeMissionDialog} />;
    default:
      return null;
  }
}
