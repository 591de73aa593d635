import { useId } from "react";

interface Props<Value extends string> {
  label: string;
  options: Record<Value, string>;
  value: Value;
  onChange(value: Value): void;
}

/** A radio group that displays all of a small set of `options` side by side. */
export function SegmentedControl<Value extends string>({ label, options, value, onChange }: Props<Value>) {
  const name = useId();
  return (
    <div role="radiogroup" aria-label={label} className="flex items-center justify-between gap-3">
      <span className="font-medium">{label}</span>
      <div className="flex rounded-lg bg-wash p-0.5">
        {(Object.keys(options) as Value[]).map((option) => (
          <label
            key={option}
            className="relative flex h-6 items-center rounded-md px-2.5 font-medium text-soft outline-accent has-checked:bg-surface has-checked:text-ink has-checked:shadow-card has-focus-visible:outline-2"
          >
            <input
              type="radio"
              name={name}
              checked={option === value}
              onChange={() => onChange(option)}
              className="absolute inset-0 size-full opacity-0"
            />
            {options[option]}
          </label>
        ))}
      </div>
    </div>
  );
}
