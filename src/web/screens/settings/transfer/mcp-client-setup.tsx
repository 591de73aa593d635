import { useState } from "react";
import { useStatus } from "../../../api/queries.ts";
import { SegmentedControl } from "../../../ui/controls/segmented-control.tsx";
import { PageSection } from "../../../ui/layout/page-section.tsx";
import { CopyableSnippet } from "../../../ui/text/copyable-snippet.tsx";

const MCP_CLIENT_LABELS = { claude: "Claude Code", codex: "Codex", other: "Others" };

export const formatMcpConfig = (server: object) =>
  JSON.stringify({ mcpServers: { missionctl: server } }, null, 2);

export function McpClientSetup() {
  const [client, setClient] = useState<keyof typeof MCP_CLIENT_LABELS>("claude");
  const home = useStatus()?.home;
  const args = ["mcp", ...(home && !home.endsWith("/.missionctl") ? ["--home", home] : [])];
  const quotedArgs = args.map((arg) => (/^[\w./-]+$/.test(arg) ? arg : `'${arg.replaceAll("'", "'\\''")}'`));
  return (
    <PageSection title="Your assistant">
      <div className="grid grid-cols-1 gap-3 px-4 py-3">
        <p className="text-soft">
          Over MCP, the assistant in your editor or terminal can create, start and inspect tasks and missions.
          It cannot answer asks, accept, merge or grant Full access.
        </p>
        <SegmentedControl
          label="Set up"
          options={MCP_CLIENT_LABELS}
          value={client}
          onChange={(next) => setClient(next)}
        />
        {client === "other" ? (
          <CopyableSnippet
            label="the MCP settings"
            hint="For the MCP settings of Cursor, Gemini CLI and most others."
            text={formatMcpConfig({ command: "missionctl", args })}
          />
        ) : (
          <CopyableSnippet
            label="the command"
            hint="Run this once. It needs no token."
            text={`${client} mcp add missionctl -- missionctl ${quotedArgs.join(" ")}`}
          />
        )}
      </div>
    </PageSection>
  );
}
