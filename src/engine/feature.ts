import type { IncomingHttpHeaders, IncomingMessage } from "node:http";
import type { Duplex } from "node:stream";
import type { OperationName, OperationOutput, ParsedOperationInput } from "../contract/index.ts";
import type { Actor } from "../core/task/events.ts";
import type { Task } from "../core/task/task.ts";
import type { TaskSource } from "../core/task/vocabulary.ts";
import type { EngineHooks } from "./hooks/hooks.ts";
import type { RunDriver } from "./runs/run-driver.ts";

/** The caller of an operation. */
export interface OperationContext {
  source: TaskSource;
  /** The user, including the channel through which the request arrived. */
  actor: Actor;
  /** The driver of the calling run, or null if the caller is not a run. */
  driver: RunDriver | null;
  /** The request headers. Undefined unless the request arrived over HTTP. */
  headers?: IncomingHttpHeaders;
  /** Returns a signal that aborts when the caller disconnects. */
  signal(): AbortSignal;
}

export type OperationHandlers = {
  [Name in OperationName]?: (
    input: ParsedOperationInput<Name>,
    context: OperationContext,
  ) => OperationOutput<Name> | Promise<OperationOutput<Name>>;
};

/** Serves WebSocket upgrades, whose origin the server has already checked. */
export interface WebSocketEndpoint {
  /** A rejection is sent as an HTTP error. */
  handleUpgrade(request: IncomingMessage, stream: Duplex, head: Buffer): Promise<void>;
  /** Called when a browser is signed out. */
  closeAll(): void;
}

/** What a feature's factory returns. */
export interface Feature {
  /** The services that the composition root may pass to other features. */
  services?: object;
  handlers?: OperationHandlers;
  hooks?: Partial<EngineHooks>;
  /** At most one feature has this. */
  webSockets?: WebSocketEndpoint;
  /**
   * For authorization: returns the task that an operation acts on, where its input names the task other than by `id` or
   * `parent`.
   */
  targets?: { [Name in OperationName]?: (input: ParsedOperationInput<Name>) => Task };
  /**
   * Called once the store is in sync with the files. `disposables` is disposed at shutdown, concurrently with those of
   * the other features.
   */
  start?(disposables: AsyncDisposableStack): void;
}

/** Adapts an agent's tool, which returns the text for the agent, to an operation handler. */
export function createToolHandler<Input>(
  runTool: (driver: RunDriver, input: Input) => string | Promise<string>,
) {
  return async (input: Input, { driver }: OperationContext) => {
    if (!driver) throw new Error("A tool handler was called with a null `driver`.");
    return { message: await runTool(driver, input) };
  };
}
