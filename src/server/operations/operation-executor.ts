import type { IncomingHttpHeaders } from "node:http";
import type { ApiClient } from "../../contract/client.ts";
import { contract, type OperationName, type OperationOutput } from "../../contract/index.ts";
import type { Operation } from "../../contract/operation.ts";
import { findRequiredScope, type TokenScope } from "../../contract/scopes.ts";
import { DomainError } from "../../core/errors/domain-error.ts";
import type { Task } from "../../core/task/task.ts";
import type { TaskSource } from "../../core/task/vocabulary.ts";
import type { Engine } from "../../engine/engine.ts";
import type { Feature, OperationContext, OperationHandlers } from "../../engine/feature.ts";
import { type AccessRequirement, Authorizer } from "../auth/authorize.ts";
import { getActor, type Principal } from "../auth/principal.ts";
import { parseInput } from "./errors.ts";

/** One call's origin, whichever interface it came through. */
export interface OperationCaller {
  principal: Principal;
  source: TaskSource;
  headers?: IncomingHttpHeaders;
  signal(): AbortSignal;
}

/** The input fields that authorization reads. */
interface TaskInput {
  id?: string;
  parent?: string | null;
  start?: boolean;
  review?: string;
}

export function getAccessRequirement(name: OperationName): AccessRequirement {
  const { caller = "owner", role } = contract[name] as Operation;
  return { name, caller, role, scope: findRequiredScope(name) };
}

/**
 * Narrows the input of `task.add` for a token. Otherwise a child task would close without review, and auto-start would
 * start a task that the token may not start.
 */
function narrowTokenTask(input: TaskInput, scopes: readonly TokenScope[]): TaskInput {
  return {
    ...input,
    ...(input.parent && !input.review && { review: "accept" }),
    ...(!scopes.includes("run") && { draft: true }),
  };
}

/** Validates, authorizes and executes the operations of the contract for HTTP, MCP and Slack. */
export class OperationExecutor {
  readonly authorizer: Authorizer;
  private readonly engine: Engine;
  private readonly handlers: OperationHandlers = {};
  private readonly targets: NonNullable<Feature["targets"]> = {};

  constructor(engine: Engine) {
    this.engine = engine;
    this.authorizer = new Authorizer(engine.services);
  }

  addFeature({ handlers = {}, targets }: Feature): void {
    const duplicateName = Object.keys(handlers).find((name) => name in this.handlers);
    if (duplicateName) throw new Error(`The operation ${duplicateName} already has a handler.`);
    Object.assign(this.handlers, handlers);
    Object.assign(this.targets, targets);
  }

  hasHandler(name: OperationName): boolean {
    return name in this.handlers;
  }

  async execute(
    name: OperationName,
    rawInput: unknown,
    { principal, ...request }: OperationCaller,
  ): Promise<unknown> {
    const operation = contract[name] as Operation;
    const isWrite = !operation.route.startsWith("GET");
    // A script may write a project or agent file and reference it immediately, before the watcher has detected the file.
    if (isWrite) this.engine.services.store.syncDefinitions();
    const requirement = getAccessRequirement(name);
    this.authorizer.authorize(principal, requirement);
    const input = parseInput(operation.input, rawInput) as TaskInput;
    this.authorizer.authorize(principal, requirement, {
      listTasks: () => this.listTargetTasks(name, input),
      startsTask: Boolean(input.start),
    });

    const handler = this.handlers[name] as
      | ((input: unknown, context: OperationContext) => unknown)
      | undefined;
    if (!handler) throw new DomainError("not_found", `This server has no feature for the operation ${name}.`);
    const isTokenTask = principal.kind === "token" && name === "task.add";
    const output = handler(isTokenTask ? narrowTokenTask(input, principal.scopes) : input, {
      ...request,
      actor: getActor(principal),
      driver: principal.kind === "run" ? principal.driver : null,
    });
    return isWrite && output instanceof Promise ? this.engine.trackCommand(output) : output;
  }

  /** Returns a typed `call` function for a caller in this process. */
  createCaller(principal: Principal, source: TaskSource): ApiClient["call"] {
    const caller = { principal, source, signal: () => new AbortController().signal };
    return (name, input) => this.execute(name, input, caller) as Promise<OperationOutput<typeof name>>;
  }

  private listTargetTasks(name: OperationName, input: TaskInput): Task[] {
    const getTarget = this.targets[name] as ((input: unknown) => Task) | undefined;
    const tasks = [input.id, input.parent].flatMap((id) => (id ? this.engine.services.tasks.get(id) : []));
    return getTarget ? [...tasks, getTarget(input)] : tasks;
  }
}
