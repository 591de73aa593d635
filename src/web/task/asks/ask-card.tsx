import clsx from "clsx";
import {
  CircleHelp,
  CircleX,
  Coins,
  FilePen,
  Lightbulb,
  ListChecks,
  type LucideIcon,
  ShieldQuestion,
  Unlink,
} from "lucide-react";
import { Link } from "wouter";
import type { Ask } from "../../../core/task/task-schemas.ts";
import type { AskKind } from "../../../core/task/vocabulary.ts";
import { CodeBlock } from "../../ui/text/code-block.tsx";
import { Markdown } from "../../ui/text/markdown.tsx";
import { MessageText } from "../../ui/text/message-text.tsx";
import { AnswerControls } from "./answer-controls.tsx";
import { PermissionDetail } from "./permission-detail.tsx";

const ASK_HEADINGS: Record<Exclude<AskKind, "review"> | "edit" | "link" | "proposal", [LucideIcon, string]> =
  {
    question: [CircleHelp, "Question"],
    permission: [ShieldQuestion, "Permission"],
    plan: [ListChecks, "Plan to approve"],
    failure: [CircleX, "Failure"],
    budget: [Coins, "Budget"],
    edit: [FilePen, "Edit to confirm"],
    proposal: [Lightbulb, "Proposal to approve"],
    link: [Unlink, "A dependency is gone"],
  };

function AskDetail({ ask }: { ask: Ask }) {
  if (ask.action) return <PermissionDetail ask={ask} action={ask.action} />;
  if (ask.kind === "question" || ask.kind === "plan") return <Markdown text={ask.text} />;
  return (
    <>
      <MessageText text={ask.text} />
      {ask.detail &&
        (ask.cap ? <p className="text-soft">{ask.detail}</p> : <CodeBlock>{ask.detail}</CodeBlock>)}
      {ask.schedule && (
        <Link href={`/schedules/${ask.schedule}`} className="link justify-self-start">
          Open the schedule and its history
        </Link>
      )}
    </>
  );
}

/** Shows an open ask in full with its answer controls. Renders nothing for a review, which uses `ReviewCard`. */
export function AskCard({ ask, className }: { ask: Ask; className?: string }) {
  if (ask.kind === "review") return null;
  const [Icon, heading] =
    ASK_HEADINGS[ask.isProposal ? "proposal" : ask.edit ? "edit" : ask.link ? "link" : ask.kind];
  return (
    <fieldset aria-label={heading} className={clsx("grid min-w-0 grid-cols-1 gap-2.5", className)}>
      <p
        className={clsx(
          "flex items-center gap-1.5 font-medium text-xs",
          ask.kind === "failure" ? "text-bad" : "text-needs",
        )}
      >
        <Icon />
        {heading}
      </p>
      <AskDetail ask={ask} />
      <AnswerControls ask={ask} />
    </fieldset>
  );
}
