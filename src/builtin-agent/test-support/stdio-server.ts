import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

serveStdio(() => {
  const server = new McpServer({ name: "notes", version: "1.0.0" });
  server.registerTool("environment", {}, () => ({
    content: [{ type: "text", text: JSON.stringify(process.env) }],
  }));
  return server;
});
