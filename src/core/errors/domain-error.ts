export const HTTP_STATUS_BY_ERROR_CODE = {
  invalid: 400,
  unauthorized: 401,
  forbidden: 403,
  not_found: 404,
  refused: 409,
  /** The client should repeat the request with `confirm: true` after the user confirms. */
  needs_confirmation: 409,
  timeout: 408,
  too_large: 413,
  failed: 500,
  disk_full: 507,
} as const;
export type ErrorCode = keyof typeof HTTP_STATUS_BY_ERROR_CODE;

/** An expected error, whose message states the cause and a hint for resolving it. */
export class DomainError extends Error {
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string) {
    super(message);
    this.code = code;
  }
}

export function getErrorMessage(error: unknown): string {
  if (error instanceof Error) return error.message;
  // Some libraries throw a parsed response body instead of an `Error`.
  return error?.constructor === Object ? JSON.stringify(error) : String(error);
}
