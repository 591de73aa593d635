import clsx from "clsx";
import { AtSign } from "lucide-react";
import { type KeyboardEvent, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { Button } from "../../ui/controls/button.tsx";
import { isSubmitKey } from "../../ui/forms/field.tsx";
import { ShortcutKeys } from "../../ui/keyboard-shortcuts.tsx";
import { PendingFileList } from "./attachments.tsx";

interface Props {
  label: string;
  placeholder: string;
  className?: string;
  autoFocus?: boolean;

  text: string;
  files: File[];
  /** Names of the files that are already attached to the task. */
  attachedNames?: string[];
  onTextChange(text: string): void;
  onFilesChange(files: File[]): void;
  /** Called on Enter. If omitted, Enter inserts a line break. */
  onSubmit?(event: KeyboardEvent): void;
}

/** Textarea for a prompt to an agent. Typing `@` autocompletes attachment names. */
export function PromptField({
  text,
  files,
  attachedNames = [],
  onTextChange,
  onFilesChange,
  ...props
}: Props) {
  const textareaRef = useRef<HTMLTextAreaElement>(null);
  const [caret, setCaret] = useState(0);
  const mentionQuery = /(?:^|\s)@(\S*)$/.exec(text.slice(Math.max(caret - 200, 0), caret))?.[1];
  const names = [...new Set([...attachedNames, ...files.map((file) => file.name)])];
  const matches =
    mentionQuery === undefined
      ? []
      : names.filter((name) => name.toLowerCase().includes(mentionQuery.toLowerCase()));

  function completeMention(name: string) {
    const textBeforeCaret = `${text.slice(0, caret - (mentionQuery?.length ?? 0))}${name} `;
    flushSync(() => onTextChange(textBeforeCaret + text.slice(caret)));
    textareaRef.current?.focus();
    textareaRef.current?.setSelectionRange(textBeforeCaret.length, textBeforeCaret.length);
    setCaret(textBeforeCaret.length);
  }

  return (
    <div>
      <textarea
        ref={textareaRef}
        aria-label={props.label}
        placeholder={props.placeholder}
        // biome-ignore lint/a11y/noAutofocus: the composer is opened for immediate text input
        autoFocus={props.autoFocus}
        value={text}
        className={clsx(
          "field-sizing-content block max-h-[40vh] w-full resize-none outline-none",
          props.className,
        )}
        onChange={({ target }) => {
          onTextChange(target.value);
          setCaret(target.selectionStart);
        }}
        onSelect={(event) => setCaret(event.currentTarget.selectionStart)}
        onKeyDown={(event) => {
          if (matches[0] && (event.key === "Tab" || isSubmitKey(event))) {
            event.preventDefault();
            // Otherwise an enclosing dialog would still move focus on Tab.
            event.stopPropagation();
            completeMention(matches[0]);
          } else if (isSubmitKey(event) && props.onSubmit) {
            event.preventDefault();
            props.onSubmit(event);
          }
        }}
      />
      {matches.length > 0 && (
        <fieldset aria-label="Refer to an attachment" className="flex flex-wrap gap-1.5 pt-2">
          {matches.map((name, index) => (
            <Button key={name} size="small" icon={AtSign} onPress={() => completeMention(name)}>
              {name}
              {index === 0 && <ShortcutKeys keys="Tab" hint />}
            </Button>
          ))}
        </fieldset>
      )}
      <PendingFileList files={files} onChange={onFilesChange} />
    </div>
  );
}
