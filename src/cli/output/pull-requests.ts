import type { GitHubView, PullView } from "../../contract/views/pull-requests.ts";
import { joinParagraphs } from "../../core/text/paragraphs.ts";
import type { OutputRenderers } from "./renderers.ts";
import { formatDetails, formatTable, indentText } from "./table.ts";

function formatGitHubStatus({ api, from, login, problem, projects }: GitHubView): string {
  const tokenLabels = {
    secrets: `kept${login ? `, for ${login}` : ""}`,
    environment: "from GH_TOKEN or GITHUB_TOKEN",
  };
  return formatDetails({
    API: api,
    Token: from ? tokenLabels[from] : "none; give one with `missionctl github connect`",
    Projects: projects.map(({ project, repository }) => `${project} (${repository})`).join(", "),
    Problem: problem,
  });
}

function formatPullRequest({ pullRequest, checks, comments, hasUnpushed, preview }: PullView): string {
  return joinParagraphs(
    pullRequest && `#${pullRequest.number} is ${pullRequest.state}: ${pullRequest.url}`,
    checks.length > 0 &&
      formatTable([
        ["CHECK", "RESULT", "LINK"],
        ...checks.map(({ name, result, url }) => [name, result, url]),
      ]),
    ...comments.map(({ id, author, isOutsider, place: location, text }) => {
      const locationSuffix = location ? ` on ${location.path}:${location.line}` : "";
      return `${author}${isOutsider ? " (outsider)" : ""}${locationSuffix} [${id}]\n${indentText(text)}`;
    }),
    comments.length > 0 &&
      "`missionctl pull return ID` gives these comments to the agent; an outsider's only with --outsiders.",
    hasUnpushed && !preview && "The task has newer work. `missionctl pull open ID` pushes it.",
    preview &&
      `\`missionctl pull open ID\` would propose ${preview.branch} for ${preview.base} in ${preview.repository}:`,
    preview && indentText(joinParagraphs(preview.title, preview.body)),
  );
}

export const PULL_REQUEST_RENDERERS: OutputRenderers = {
  "github.show": formatGitHubStatus,
  "github.connect": formatGitHubStatus,
  "github.disconnect": formatGitHubStatus,
  "pull.show": formatPullRequest,
};
