import { DomainError } from "../../core/errors/domain-error.ts";
import type { TaskCommand } from "../../core/lifecycle/commands.ts";
import type { TaskCommandService } from "../../engine/commands/task-command-service.ts";
import type { OperationContext, OperationHandlers } from "../../engine/feature.ts";
import type { ViewBuilder } from "../../engine/views/view-builder.ts";

interface Dependencies {
  commands: TaskCommandService;
  views: ViewBuilder;
}

/** Returns the handlers that each translate their input to one lifecycle command. */
export function createLifecycleHandlers({ commands, views }: Dependencies): OperationHandlers {
  const execute = async ({ actor }: OperationContext, id: string, command: TaskCommand) =>
    views.toTaskView(await commands.executeCommand(id, command, actor));
  return {
    "task.start": ({ id, confirm }, context) => execute(context, id, { type: "start", confirmed: confirm }),
    "task.stop": ({ id }, context) => execute(context, id, { type: "stop" }),
    "task.retry": ({ id }, context) => execute(context, id, { type: "retry" }),
    "task.verify": ({ id }, context) => execute(context, id, { type: "verify" }),
    "task.reopen": ({ id, review }, context) => execute(context, id, { type: "reopen", toReview: review }),
    "task.archive": ({ id }, context) => execute(context, id, { type: "archive", archived: true }),
    "task.unarchive": ({ id }, context) => execute(context, id, { type: "archive", archived: false }),
    "task.cancel": ({ id, reason }, context) => execute(context, id, { type: "cancel", reason }),
    "task.return"({ id, ...feedback }, context) {
      if (!feedback.text && !feedback.comments?.length)
        throw new DomainError("invalid", "Say what should change, in a comment or on a line.");
      return execute(context, id, {
        type: "return",
        ...feedback,
        isLearningSource: context.actor.kind === "person",
      });
    },
    "task.score"({ id, scores, comment = "" }, context) {
      if (!comment && Object.keys(scores).length === 0)
        throw new DomainError("invalid", "Give a score or a comment.");
      return execute(context, id, { type: "score", scores, comment });
    },
    "task.handover": ({ id, agent }, context) => execute(context, id, { type: "hand-over", agent }),
    "task.pause": ({ id }, context) => execute(context, id, { type: "pause", paused: true }),
    "task.resume": ({ id }, context) => execute(context, id, { type: "pause", paused: false }),
    "task.post": ({ id, text }, context) => execute(context, id, { type: "post", text }),
    "task.accept": ({ id, ...verdict }, context) => execute(context, id, { type: "accept", ...verdict }),
    "task.move": ({ id, status, note, confirm }, context) =>
      execute(context, id, { type: "move", to: status, note, confirmed: confirm }),
  };
}
