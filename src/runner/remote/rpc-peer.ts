/** RPC calls and notifications over a run's channel. The server and the worker each have one peer. */

import { AgentFailure } from "../../agents/agent-process.ts";
import { getErrorMessage } from "../../core/errors/domain-error.ts";
import type { BrokerConnection } from "./broker.ts";
import { RunChannel, type RunChannelOptions } from "./channel.ts";
import { RunWithdrawnError } from "./shared.ts";

interface SerializedError {
  message: string;
  /** Set only for an `AgentFailure`. */
  agent?: { detail: string; mayRetry: boolean };
  isWithdrawn: boolean;
}

function serializeError(error: unknown): SerializedError {
  const agent =
    error instanceof AgentFailure ? { detail: error.detail, mayRetry: error.isRetryable } : undefined;
  return { message: getErrorMessage(error), agent, isWithdrawn: error instanceof RunWithdrawnError };
}

function deserializeError({ message, agent, isWithdrawn }: SerializedError): Error {
  if (agent) return new AgentFailure(message, agent.detail, agent.mayRetry);
  return isWithdrawn ? new RunWithdrawnError(message) : new Error(message);
}

/** `to` is the epoch of the target peer. A later peer that replays the channel ignores the request. */
type RpcRequest = { name: string; input: unknown; id?: string; to?: string };
type RpcMessage = RpcRequest | { reply: string; output?: unknown; failure?: SerializedError };

interface RpcPeerOptions extends Omit<RunChannelOptions<RpcMessage>, "onItem"> {
  handle(name: string, input: unknown): unknown;
}

export class RpcPeer {
  private readonly channel: RunChannel<RpcMessage>;
  private readonly spec: RpcPeerOptions;
  private readonly pendingCalls = new Map<
    string,
    { call: RpcRequest; reply: PromiseWithResolvers<unknown> }
  >();
  private callCount = 0;
  private remoteEpoch: string | undefined;
  private closeReason: Error | null = null;

  constructor(broker: BrokerConnection, spec: RpcPeerOptions) {
    this.spec = spec;
    this.channel = new RunChannel<RpcMessage>(broker, {
      ...spec,
      onItem: (message) => this.handleMessage(message),
    });
  }

  get epoch(): string {
    return this.channel.epoch;
  }

  /** Addresses future calls to `epoch`, and resends the pending calls to it. */
  setRemoteEpoch(epoch: string): void {
    this.remoteEpoch = epoch;
    for (const { call } of this.pendingCalls.values()) this.channel.send({ ...call, to: epoch });
  }

  notify(name: string, input: unknown = null): void {
    if (!this.closeReason) this.channel.send({ name, input });
  }

  call<Output>(name: string, input: unknown = null): Promise<Output> {
    if (this.closeReason) return Promise.reject(this.closeReason);
    const call = { name, input, id: `${this.epoch}.${++this.callCount}` };
    const reply = Promise.withResolvers<unknown>();
    this.pendingCalls.set(call.id, { call, reply });
    this.channel.send({ ...call, to: this.remoteEpoch });
    return reply.promise as Promise<Output>;
  }

  flush(): Promise<void> {
    return this.channel.flush();
  }

  /** Stops receiving messages, and rejects pending calls with `reason`. */
  close(reason: Error): void {
    this.closeReason ??= reason;
    this.channel.close();
    for (const { reply } of this.pendingCalls.values()) reply.reject(reason);
    this.pendingCalls.clear();
  }

  private handleMessage(message: RpcMessage): void {
    if (this.closeReason) return;
    if ("name" in message) {
      if (!message.to || message.to === this.epoch) void this.handleRequest(message);
      return;
    }
    const { reply } = this.pendingCalls.get(message.reply) ?? {};
    const { failure } = message;
    this.pendingCalls.delete(message.reply);
    if (failure) reply?.reject(deserializeError(failure));
    else reply?.resolve(message.output ?? null);
  }

  private async handleRequest({ name, input, id }: RpcRequest): Promise<void> {
    try {
      const output = await this.spec.handle(name, input);
      if (id) this.channel.send({ reply: id, output });
    } catch (error) {
      if (id) this.channel.send({ reply: id, failure: serializeError(error) });
    }
  }
}
