import clsx from "clsx";
import { type ComponentProps, type KeyboardEvent, type ReactNode, useId } from "react";
import { MessageText } from "../text/message-text.tsx";
import { type SaveHandler, useAutosave } from "./use-autosave.ts";

interface FieldProps {
  label: string;
  hint?: string;
  value: string;
  mono?: boolean;
  onChange(value: string): void;
}

type NativeProps<Tag extends "input" | "textarea"> = Omit<ComponentProps<Tag>, keyof FieldProps>;

function FieldWrapper({
  id,
  label,
  hint,
  children,
}: {
  id: string;
  label: string;
  hint?: string;
  children: ReactNode;
}) {
  return (
    <div className="grid min-w-0 content-start gap-1.5">
      <label htmlFor={id} className="font-medium">
        {label}
      </label>
      {children}
      {hint && (
        <p id={`${id}-hint`} className="text-faint text-xs">
          <MessageText text={hint} />
        </p>
      )}
    </div>
  );
}

/** Returns true for Enter, except with Shift (which inserts a line break) or during IME composition. */
export function isSubmitKey(event: KeyboardEvent): boolean {
  return event.key === "Enter" && !event.shiftKey && !event.nativeEvent.isComposing;
}

export function TextField({ label, hint, mono, onChange, ...inputProps }: FieldProps & NativeProps<"input">) {
  const id = useId();
  return (
    <FieldWrapper id={id} label={label} hint={hint}>
      <input
        autoComplete="off"
        spellCheck={!mono}
        {...inputProps}
        id={id}
        aria-describedby={hint && `${id}-hint`}
        className={clsx("input", mono && "font-mono text-xs")}
        onChange={(event) => onChange(event.target.value)}
      />
    </FieldWrapper>
  );
}

type TextAreaProps = FieldProps & NativeProps<"textarea"> & { submitsOnEnter?: boolean };

export function TextArea({ label, hint, mono, onChange, submitsOnEnter, ...inputProps }: TextAreaProps) {
  const id = useId();
  return (
    <FieldWrapper id={id} label={label} hint={hint}>
      <textarea
        spellCheck={!mono}
        {...inputProps}
        id={id}
        aria-describedby={hint && `${id}-hint`}
        className={clsx(
          "input field-sizing-content max-h-96 min-h-18 resize-none py-1.5",
          mono && "font-mono text-xs/5",
        )}
        onChange={(event) => onChange(event.target.value)}
        onKeyDown={(event) => {
          if (!submitsOnEnter || !isSubmitKey(event)) return;
          event.preventDefault();
          event.currentTarget.form?.requestSubmit();
        }}
      />
    </FieldWrapper>
  );
}

/** A single-line input without a visible label. Saves on Enter and on blur. */
export function InlineInput({
  label,
  saved,
  onSave,
  ...inputProps
}: { label: string; saved: string; onSave: SaveHandler } & ComponentProps<"input">) {
  const { field, retry } = useAutosave(saved, onSave);
  return (
    <input
      autoComplete="off"
      {...inputProps}
      {...field}
      aria-label={label}
      title={field["aria-invalid"] && `Not saved. It is still “${saved}”.`}
      onChange={(event) => field.onChange(event.target.value)}
      onKeyDown={(event) => {
        if (!isSubmitKey(event)) return;
        // Saving may open a confirmation dialog, which the same keystroke must not confirm.
        event.preventDefault();
        retry();
      }}
    />
  );
}

interface SwitchProps {
  label: string;
  hideLabel?: boolean;
  isOn: boolean;
  isDisabled?: boolean;
  onChange(isOn: boolean): void;
}

export function Switch({ label, hideLabel, isOn, isDisabled, onChange }: SwitchProps) {
  return (
    <button
      type="button"
      role="switch"
      aria-checked={isOn}
      disabled={isDisabled}
      onClick={() => onChange(!isOn)}
      className="inline-flex h-7 shrink-0 items-center gap-2 whitespace-nowrap rounded-md px-2.5 text-soft disabled:opacity-50"
    >
      <span className={clsx("flex h-4 w-7 rounded-full p-0.5", isOn ? "bg-accent" : "bg-faint/50")}>
        <span
          className={clsx("size-3 rounded-full bg-white transition-transform", isOn && "translate-x-3")}
        />
      </span>
      <span className={clsx(hideLabel && "sr-only")}>{label}</span>
    </button>
  );
}
