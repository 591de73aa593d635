import { Bot, Folder } from "lucide-react";
import { useAgents, useProjects } from "../../api/queries.ts";
import { useScopeFilterSetter, useScopeFilters } from "../../navigation/scope-filters.ts";
import { toAgentOptions } from "../../task/labels.ts";
import { OptionalPicker, toPickerOptions } from "../../ui/controls/picker.tsx";

export function InboxScopePickers() {
  const { project = null, agent = null } = useScopeFilters();
  const setScope = useScopeFilterSetter();
  const projects = useProjects().map(({ name }) => name);
  const agents = useAgents().filter(({ file, health }) => file || health === "ready");
  return (
    <div className="flex min-w-0 gap-0.5">
      {(projects.length > 1 || project) && (
        <OptionalPicker
          label="Project"
          emptyLabel="All projects"
          variant="ghost"
          icon={Folder}
          options={toPickerOptions(projects)}
          value={project}
          onChange={(name) => setScope("project", name)}
        />
      )}
      <OptionalPicker
        label="Agent"
        emptyLabel="All agents"
        variant="ghost"
        icon={Bot}
        options={toAgentOptions(agents)}
        value={agent}
        onChange={(name) => setScope("agent", name)}
      />
    </div>
  );
}
