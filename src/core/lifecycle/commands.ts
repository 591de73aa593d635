import type { DomainError } from "../errors/domain-error.ts";
import type { TaskLinksLookup } from "../task/dependencies.ts";
import type { NewTaskEvent } from "../task/events.ts";
import type { TaskFields } from "../task/task-fields.ts";
import type {
  Ask,
  Attachment,
  FleetRow,
  LineComment,
  Scores,
  UsageLimit,
  Verification,
} from "../task/task-schemas.ts";
import type { TaskStatus } from "../task/vocabulary.ts";

export type TaskChanges = Partial<Omit<TaskFields, "status">>;
export type NewAsk = Omit<Ask, "id" | "task" | "at">;
type NewEventOfType<Type extends NewTaskEvent["type"]> = Extract<NewTaskEvent, { type: Type }>;

type LoggedEventType =
  | "prepared"
  | "branched"
  | "saved"
  | "used"
  | "notice"
  | "noted"
  | "retired"
  | "restored"
  | "filed"
  | "given"
  | "consulted"
  | "learned"
  | "merged"
  | "updated"
  | "rewound"
  | "pull-request"
  | "advised"
  | "mentioned"
  | "evidenced"
  | "documented";

export type TaskCommand =
  // Commands from the user.
  | { type: "start"; confirmed?: boolean }
  | { type: "stop" }
  | { type: "retry" }
  | { type: "reopen"; toReview?: boolean }
  | { type: "verify" }
  | { type: "cancel"; reason: string }
  /** With `allowReopen`, a done task can be returned too, because its pull request is still under review. */
  | {
      type: "return";
      text?: string;
      comments?: LineComment[];
      scores?: Scores;
      allowReopen?: boolean;
      isLearningSource?: boolean;
    }
  /** Makes the task active without a run, regardless of its agent. Used for a manually run mission. */
  | { type: "take" }
  | { type: "launch"; rows: FleetRow[] }
  | { type: "pause"; paused: boolean }
  | { type: "hand-over"; agent: string }
  | { type: "score"; scores: Scores; comment: string }
  | { type: "say"; text: string }
  | { type: "post"; text: string; withheld?: true }
  | { type: "accept"; scores?: Scores; comment?: string; force?: boolean }
  | { type: "answer"; ask: string; text: string; note?: string }
  | { type: "edit"; changes: TaskChanges }
  | { type: "move"; to: TaskStatus; note?: string; confirmed?: boolean }
  | { type: "attach"; attachment: Attachment }
  | { type: "detach"; name: string }
  | { type: "archive"; archived: boolean }
  /** The fields that the user changed in the task file, and the current path of the file. */
  | { type: "hand-edit"; changes: Partial<TaskFields>; file: string; overwrote?: boolean }
  // Commands from an agent about its own run.
  | { type: "ask"; ask: NewAsk & { kind: "question" | "permission" } }
  | { type: "progress"; text: string; title?: string }
  | { type: "summarise"; summary: string }
  // Commands from a lead about a task that the lead assigned.
  /** Sends a message that does not answer an ask. A task in review is returned to its agent. */
  | { type: "tell"; text: string }
  /** Asks the user to approve `changes`, which may include starting the task. */
  | { type: "propose"; text: string; detail?: string; changes: Partial<TaskFields> }
  // Commands from the server.
  | { type: "dispatch"; isRemote?: boolean }
  | {
      type: "report";
      run: string;
      event: NewEventOfType<"heard" | "decided" | "verifying" | "verified" | "stalled" | "revived">;
    }
  /** Appends an event that is valid even if the run that produced it has ended. */
  | {
      type: "log";
      event: NewEventOfType<LoggedEventType>;
    }
  | { type: "withdraw"; ask: string }
  | { type: "deliver"; run: string; verification?: Verification; isUnfinished?: boolean }
  | { type: "fail"; run: string; error: string; detail?: string; isRetryable: boolean }
  /** Ends a run without a failure, because the server is stopping or the agent reached the idle limit. */
  | { type: "suspend"; run: string }
  | { type: "limit"; run: string; limit: UsageLimit }
  /** Releases the slot of an active task and keeps its agent running. `midTurn` is true if a turn is interrupted. */
  | { type: "hold"; midTurn: boolean }
  /** Opens a server-generated ask about a budget, a dependency or a schedule. */
  | { type: "raise"; ask: NewAsk; midTurn?: boolean }
  | { type: "wake"; text: string };

export type TaskCommandOfType<Type extends TaskCommand["type"]> = Extract<TaskCommand, { type: Type }>;

export type CommandDecision = NewTaskEvent[] | DomainError;

/** The existing tasks and named entities that task fields may reference. */
export interface ReferenceContext {
  findTask: TaskLinksLookup;
  listOpenChildren(id: string): string[];
  projects: string[];
  agents: string[];
  environments: string[];
  teams: string[];
  listKnowledgeSets(): string[];
}

/** The state outside a task that `decide` reads. */
export interface DecisionContext extends ReferenceContext {
  /** The project for a task whose `project` is null. */
  defaultProject: string | null;
  defaultAgent: string | null;
  openChildren: string[];
  /** The free slots in the parent's fleet or team. The dispatcher checks machine slots separately. */
  freeSlots: number;
  /** The reason that dispatch is blocked (a pause, an exhausted budget or the agent's usage limit), or null. */
  hold: string | null;
  /** Returns the fallback agent to use while `agent` is at its usage limit, or null. */
  findFallbackAgent(agent: string): string | null;
  projectCheck: string | null;
  /** The task's auditor, falling back to the project's auditor. */
  auditor: string | null;
  maxRetries: number;
  maxTurns: number;
  /** Whether the task must be merged into its parent's branch before it can be done. */
  mergesIntoParent: boolean;
  /** The lead agent of the task's team, or null. */
  teamLead: string | null;
  findModel(agent: string): string | null;
  /** For a task without a new branch: the id of another task in progress on the same branch, or null. */
  branchHeldBy: string | null;
  /** For a task without a new branch: the path of the user's checkout if the task would run there, otherwise null. */
  ownCheckout: string | null;
}
