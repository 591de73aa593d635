import { Folder, FolderGit2 } from "lucide-react";
import { useState } from "react";
import { Autocomplete, Input, TextField } from "react-aria-components";
import { useUncachedApi } from "../api/queries.ts";
import { useCommandSender } from "../api/send-command.ts";
import { Button } from "../ui/controls/button.tsx";
import { MenuItem, SuggestionMenu } from "../ui/controls/menu.tsx";
import { ErrorMessage } from "../ui/text/message-text.tsx";

export function AddProjectForm({
  autoFocus,
  onAdded,
}: {
  autoFocus?: boolean;
  onAdded?(name: string): void;
}) {
  const [path, setPath] = useState("");
  const lookup = useUncachedApi("project.suggest", { path });
  const directories = lookup.data?.items.filter((directory) => directory.path !== path) ?? [];
  const { send, pending, error } = useCommandSender();

  async function addProject(directory: string) {
    const project = await send("project.add", { path: directory });
    if (!project) return;
    setPath("");
    void lookup.refetch();
    onAdded?.(project.name);
  }

  return (
    <form
      className="grid grid-cols-1 gap-2"
      onSubmit={(event) => {
        event.preventDefault();
        void addProject(path);
      }}
    >
      <Autocomplete inputValue={path} onInputChange={setPath} disableAutoFocusFirst>
        <div className="flex gap-1.5">
          <TextField aria-label="Folder" autoFocus={autoFocus} className="min-w-0 flex-1">
            <Input placeholder="~/code/my-project" className="input font-mono text-xs" />
          </TextField>
          <Button
            type="submit"
            size="large"
            variant="primary"
            isDisabled={!path.trim()}
            isPending={pending !== null}
          >
            Add project
          </Button>
        </div>
        <ErrorMessage text={error} />
        <SuggestionMenu
          aria-label="Folders"
          className="card max-h-52 font-mono text-xs has-data-empty:hidden"
        >
          {directories.map(({ path: directory, repository }) => (
            <MenuItem
              key={directory}
              id={directory}
              label={directory}
              icon={repository ? FolderGit2 : Folder}
              hint={repository ? "Add" : undefined}
              // A directory that is not a repository is probably an ancestor of the project, so suggest its
              // subdirectories next.
              onAction={() => (repository ? addProject(directory) : setPath(`${directory}/`))}
            />
          ))}
        </SuggestionMenu>
      </Autocomplete>
    </form>
  );
}
