import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { OperationOutput } from "../../../contract/index.ts";
import { useConnectionState } from "../../api/change-stream.ts";
import { createQueryOptions } from "../../api/queries.ts";
import { useBoardView } from "../../navigation/board-view.ts";

export const STATUS_PAGE_SIZE = 20;
const POLL_INTERVAL_MS = 5000;

export type StatusLensData = OperationOutput<"board.status">;
export type StatusSectionData = StatusLensData[keyof StatusLensData];

export function useStatusLens(offset = 0) {
  const { project } = useBoardView();
  const isStreamConnected = useConnectionState() === "live";
  return useQuery({
    ...createQueryOptions("board.status", { project, offset, limit: STATUS_PAGE_SIZE }),
    placeholderData: keepPreviousData,
    refetchInterval: isStreamConnected ? false : POLL_INTERVAL_MS,
  });
}

export function countSectionRows({ total, schedules }: StatusSectionData): number {
  return total + schedules.length;
}
