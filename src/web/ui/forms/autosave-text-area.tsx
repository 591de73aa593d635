import { type ComponentProps, useState } from "react";
import { Button } from "../controls/button.tsx";
import { CodeBlock } from "../text/code-block.tsx";
import { TextArea } from "./field.tsx";
import { type SaveHandler, useAutosave } from "./use-autosave.ts";

interface Props extends Omit<ComponentProps<typeof TextArea>, "value" | "onChange"> {
  draftKey: string;
  saved: string;
  /** Whether `onSave` merges concurrent changes made since `base`. If false, a concurrent change blocks the save. */
  mergesConflicts?: boolean;
  onSave: SaveHandler;
}

/**
 * A textarea that saves on blur. On a conflict, it keeps both the edited text and the concurrent change until the user
 * selects one.
 */
export function AutosaveTextArea({ draftKey, saved, mergesConflicts, onSave, ...props }: Props) {
  const [hasFocus, setHasFocus] = useState(false);
  const saveUnlessConflicting: SaveHandler = (text, base) =>
    mergesConflicts || base === saved ? onSave(text, base) : null;
  const { field, unsavedEdit, overwrite, discard } = useAutosave(saved, saveUnlessConflicting, draftKey);
  const hasConflict = unsavedEdit?.base !== saved;
  return (
    <div className="grid grid-cols-1 gap-2">
      <TextArea
        {...props}
        {...field}
        onFocus={() => setHasFocus(true)}
        onBlur={() => {
          setHasFocus(false);
          field.onBlur();
        }}
      />
      {unsavedEdit && (!hasFocus || unsavedEdit.stage === "refused") && (
        <div role="status" className="grid grid-cols-1 gap-2 rounded-md bg-amber/10 p-2.5 text-xs">
          <p>Not saved.{hasConflict && " It was changed elsewhere meanwhile, and now reads:"}</p>
          {hasConflict && <CodeBlock>{saved}</CodeBlock>}
          <div className="flex gap-1.5">
            <Button size="small" onPress={overwrite}>
              {hasConflict ? "Replace it with mine" : "Save"}
            </Button>
            <Button size="small" onPress={discard}>
              Discard mine
            </Button>
          </div>
        </div>
      )}
    </div>
  );
}
