import { DomainError, getErrorMessage } from "../../../core/errors/domain-error.ts";

export function formatApiError(error: unknown): string {
  return error instanceof DomainError
    ? getErrorMessage(error)
    : "Mission Control cannot be reached. Start it with `missionctl`, or `npm start` in its folder, then try again.";
}
