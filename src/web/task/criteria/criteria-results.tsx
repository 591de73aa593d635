import { Circle, CircleCheck, CircleX, GitCommitHorizontal, RotateCw } from "lucide-react";
import type { ReactNode } from "react";
import type { TaskView } from "../../../contract/views/tasks.ts";
import type { AuditResult, CheckResult, Verification } from "../../../core/task/task-schemas.ts";
import { Button } from "../../ui/controls/button.tsx";
import { CodeBlock, Disclosure } from "../../ui/text/code-block.tsx";
import { MessageText } from "../../ui/text/message-text.tsx";
import { reverifyTask } from "../actions/task-commands.ts";

function OutcomeLabel({ passed, children }: { passed: boolean; children: ReactNode }) {
  return <span className={`shrink-0 text-xs ${passed ? "text-good" : "text-bad"}`}>{children}</span>;
}

function CheckOutcome({
  result: { command, passed, output },
  isCollapsed,
}: {
  result: CheckResult;
  isCollapsed?: boolean;
}) {
  const summary = (
    <>
      <OutcomeLabel passed={passed}>{passed ? "Passed" : "Failed"}</OutcomeLabel>
      <code className="truncate text-xs">{command}</code>
    </>
  );
  return (
    <Disclosure summary={summary} defaultOpen={!isCollapsed && !passed && output !== ""}>
      <CodeBlock>{output || "It printed nothing."}</CodeBlock>
    </Disclosure>
  );
}

function AuditOutcome({ result: { met, evidence } }: { result: AuditResult }) {
  return (
    <p className="py-0.5 text-faint text-xs">
      <OutcomeLabel passed={met}>{met ? "Passed the audit" : "Failed the audit"}</OutcomeLabel>
      {evidence && <MessageText text={`: ${evidence}`} />}
    </p>
  );
}

function VerifiedCommit({ commit }: { commit: string }) {
  return (
    <p className="flex items-center gap-2 text-faint text-xs">
      <GitCommitHorizontal />
      <span>
        Evidence is for commit <code title={commit}>{commit.slice(0, 7)}</code>
      </span>
    </p>
  );
}

/** Shows the check and audit results of one verification, in the chat and the timeline. */
export function VerificationResults({ verification: { results, audit } }: { verification: Verification }) {
  return (
    <>
      {results.map((result) => (
        <CheckOutcome key={result.command} result={result} isCollapsed />
      ))}
      {audit.map((result) => (
        <Disclosure
          key={result.criterion}
          summary={
            <>
              <OutcomeLabel passed={result.met}>{result.met ? "Met" : "Not met"}</OutcomeLabel>
              <span className="truncate text-xs">{result.criterion}</span>
            </>
          }
        >
          <AuditOutcome result={result} />
        </Disclosure>
      ))}
    </>
  );
}

function CriterionRow({
  met,
  statusLabel,
  children,
}: {
  met: boolean | null;
  statusLabel?: string;
  children: ReactNode;
}) {
  const Icon = met ? CircleCheck : met === null ? Circle : CircleX;
  return (
    <li className="flex gap-2">
      <Icon className={`mt-0.75 ${met ? "text-good" : met === null ? "text-faint" : "text-bad"}`} />
      <div className="min-w-0 flex-1">{children}</div>
      <span className="shrink-0 text-faint text-xs/5">{statusLabel ?? (met ? "Met" : "Not met")}</span>
    </li>
  );
}

/** Lists the task's criteria and the project's check, each with its result and evidence. */
export function CriteriaResults({ task }: { task: TaskView }) {
  const { criteria, results, audit, verified } = task;
  const projectChecks = results.filter(({ command }) => !criteria.some(({ check }) => check === command));
  return (
    <>
      {criteria.length + projectChecks.length > 0 && (
        <ul aria-label="Criteria" className="grid grid-cols-1 gap-1.5">
          {criteria.map(({ text, check, evidence, met }) => {
            const result = results.find(({ command }) => command === check);
            const auditResult = check ? undefined : audit.find(({ criterion }) => criterion === text);
            const isEvaluated = met || result || auditResult;
            return (
              <CriterionRow
                key={`${text} ${check}`}
                met={isEvaluated ? met : null}
                statusLabel={isEvaluated ? undefined : check ? "Not run" : "Yours to judge"}
              >
                <MessageText text={text} />
                {evidence && <p className="text-faint text-xs">Evidence: {evidence}</p>}
                {auditResult && <AuditOutcome result={auditResult} />}
                {result ? (
                  <CheckOutcome result={result} />
                ) : (
                  check && <p className="truncate font-mono text-faint text-xs">{check}</p>
                )}
              </CriterionRow>
            );
          })}
          {projectChecks.map((result) => (
            <CriterionRow key={result.command} met={result.passed}>
              The project's check
              <CheckOutcome result={result} />
            </CriterionRow>
          ))}
        </ul>
      )}
      {verified?.error && (
        <p className="rounded-md bg-bad/7 px-3 py-2">
          <MessageText text={`Verification could not run: ${verified.error}`} />
        </p>
      )}
      <div className="flex flex-wrap items-center justify-between gap-x-2 empty:hidden">
        {verified && results.length + audit.length > 0 && <VerifiedCommit commit={verified.commit} />}
        {task.canVerify && (
          <Button
            size="small"
            variant="ghost"
            icon={RotateCw}
            className="-mx-2"
            onPress={() => reverifyTask(task)}
          >
            Verify again
          </Button>
        )}
      </div>
    </>
  );
}
