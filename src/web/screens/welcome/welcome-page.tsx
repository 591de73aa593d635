import { Play } from "lucide-react";
import { useState } from "react";
import { navigate } from "wouter/use-browser-location";
import type { ProjectView } from "../../../contract/views/projects.ts";
import { useAgents, useApi, useSettings } from "../../api/queries.ts";
import { QueryBoundary } from "../../api/query-boundary.tsx";
import { sendCommand, useCommandSender } from "../../api/send-command.ts";
import { AddProjectForm } from "../../shared/add-project-form.tsx";
import { PageLayout } from "../../shared/page-layout.tsx";
import { TaskComposer } from "../../task/composer/task-composer.tsx";
import { formatAgentLabel } from "../../task/labels.ts";
import { Button } from "../../ui/controls/button.tsx";
import { ErrorMessage } from "../../ui/text/message-text.tsx";

import { AgentSelectionStep } from "./agent-selection-step.tsx";
import { SetupStep } from "./setup-step.tsx";

function DemoCallout() {
  const { send, pending, error } = useCommandSender();
  async function startDemo() {
    const demo = await send("demo", {});
    if (demo) location.assign(demo.url);
  }
  return (
    <div className="flex flex-wrap items-center gap-3 rounded-xl bg-well px-4 py-3">
      <div className="min-w-48 flex-1">
        <p className="font-medium">Just looking?</p>
        <p className="text-faint">
          See the whole flow in a minute, with a sample repository and a scripted agent.
        </p>
        <ErrorMessage text={error} />
      </div>
      <Button size="large" icon={Play} isPending={pending !== null} onPress={startDemo}>
        Try the demo
      </Button>
    </div>
  );
}

/** Derives the current step from server state, so that it is correct after a reload or a CLI command. */
function SetupSteps({ projects }: { projects: ProjectView[] }) {
  const settings = useSettings();
  const project = projects.find(({ name }) => name === settings?.["defaults.project"]) ?? projects[0];
  const agent = useAgents().find(
    ({ name, health }) => name === settings?.["defaults.agent"] && health === "ready",
  );
  const [reopenedStep, setReopenedStep] = useState<number | null>(null);
  const currentStep = reopenedStep ?? (project ? (agent ? 3 : 2) : 1);

  async function setDefaultProject(name: string) {
    if (!reopenedStep) return;
    await sendCommand("config.set", { key: "defaults.project", value: name });
    setReopenedStep(null);
  }

  return (
    <ol className="my-2">
      <SetupStep
        stepNumber={1}
        currentStep={currentStep}
        title="Add a project"
        text={project?.path ?? "A git repository or a plain folder on this machine."}
        onChange={() => setReopenedStep(1)}
      >
        <AddProjectForm autoFocus onAdded={setDefaultProject} />
      </SetupStep>
      <SetupStep
        stepNumber={2}
        currentStep={currentStep}
        title="Choose an agent"
        text={
          agent
            ? formatAgentLabel(agent)
            : "Each uses its own sign-in. The built-in one takes an API key or a local model."
        }
        onChange={() => setReopenedStep(2)}
      >
        <AgentSelectionStep onSelected={() => reopenedStep && setReopenedStep(null)} />
      </SetupStep>
      <SetupStep stepNumber={3} currentStep={currentStep} title="Start a task" text="One line is enough.">
        <div className="card rounded-xl border-edge">
          <TaskComposer onDone={() => navigate("/board")} />
        </div>
      </SetupStep>
    </ol>
  );
}

export function WelcomePage() {
  return (
    <PageLayout
      title="Welcome"
      text="Hand work to agents and stay in charge. Each task gets its own branch, and nothing merges without you."
    >
      <QueryBoundary query={useApi("project.list", {})}>
        {({ items }) => <SetupSteps projects={items} />}
      </QueryBoundary>
      <DemoCallout />
    </PageLayout>
  );
}
