import type { ParsedOperationInput } from "../../contract/index.ts";
import { DomainError } from "../../core/errors/domain-error.ts";
import { formatSuccessConditions } from "../../core/prompts/fleet-prompts.ts";
import { formatBrief } from "../../core/prompts/prompts.ts";
import { findMissionName } from "../../core/task/task.ts";
import { joinParagraphs } from "../../core/text/paragraphs.ts";
import type { RunDriver } from "../../engine/runs/run-driver.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import type { MissionService } from "../missions/mission-service.ts";

interface Dependencies {
  tasks: TaskService;
  missions: MissionService;
}

function getMissionContext(missions: MissionService, driver: RunDriver) {
  const scope = driver.beginToolCall();
  const name = findMissionName(scope.getTask()) ?? "";
  return {
    scope,
    name,
    documents: missions.documents,
    mission: missions.getByName(name),
    by: `${scope.run.agent} (${scope.id})`,
  };
}

/** The tools available to every agent of a mission. */
export class MemberTools {
  private readonly deps: Dependencies;

  constructor(deps: Dependencies) {
    this.deps = deps;
  }

  readMissionDocument(driver: RunDriver, { path }: ParsedOperationInput<"run.read">): string {
    const { name, documents, mission } = getMissionContext(this.deps.missions, driver);
    if (path) return documents.read(name, path);
    const documentLines = documents.list(name).map((document) => `- ${document.path}`);
    return joinParagraphs(
      `# ${mission.title}`,
      formatBrief(mission),
      "## Documents",
      documentLines.join("\n") || "None yet.",
    );
  }

  /** Creates a document. An agent may not overwrite a document, because the user may have written its text. */
  addMissionDocument(driver: RunDriver, { path, text }: ParsedOperationInput<"run.write">): string {
    const { scope, name, documents, by } = getMissionContext(this.deps.missions, driver);
    const exists = documents
      .list(name)
      .some((document) => [document.path, `docs/${document.path}`].includes(path.replace(/^\.\//, "")));
    if (exists) throw new DomainError("refused", `There is a document ${path} already. Choose another name.`);
    documents.write(name, path, scope.masker.maskText(text), by);
    return `Added ${path}.`;
  }

  addMissionEvidence(driver: RunDriver, { condition, text }: ParsedOperationInput<"run.evidence">): string {
    const { scope, mission, by } = getMissionContext(this.deps.missions, driver);
    const criterion = mission.criteria[condition - 1]?.text;
    if (!criterion)
      throw new DomainError(
        "invalid",
        `There is no condition ${condition}. The mission has these:\n${formatSuccessConditions(mission) || "None."}`,
      );
    this.deps.tasks.logEvent(mission.id, {
      type: "evidenced",
      note: { criterion, text: scope.masker.maskText(text), by },
    });
    return "Attached. The person decides whether it is met.";
  }
}
