import clsx from "clsx";
import { ChevronDown, type LucideIcon, Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Autocomplete, Input, MenuTrigger, TextField } from "react-aria-components";
import { Button } from "./button.tsx";
import { Menu, MenuItem, Popover, SuggestionMenu } from "./menu.tsx";

const MIN_SEARCHABLE_OPTION_COUNT = 9;
const MAX_DISPLAYED_OPTION_COUNT = 100;

export interface PickerOption<Value extends string = string> {
  value: Value;
  label: string;
  description?: string;
  hint?: string;
  marker?: ReactNode;
}

export function toPickerOptions(values: readonly string[]): PickerOption[] {
  return values.map((value) => ({ value, label: value }));
}

interface OptionListProps<Value extends string> {
  label: string;
  options: PickerOption<Value>[];
  selected: readonly Value[];
  multiple?: boolean;
  /** Whether the search text can be selected as a new option. */
  creatable?: boolean;
  onChange(values: Value[]): void;
}

export function PickerSearchField({ label, placeholder }: { label: string; placeholder: string }) {
  return (
    <TextField aria-label={label} autoFocus className="border-b">
      <Input placeholder={placeholder} className="h-9 w-full px-3 outline-none" />
    </TextField>
  );
}

/**
 * Renders the options inside a picker's popover. Adds a search field if `creatable` or if there are at least
 * `MIN_SEARCHABLE_OPTION_COUNT` options.
 */
export function OptionList<Value extends string>(props: OptionListProps<Value>) {
  const { label, options, selected, multiple, creatable, onChange } = props;
  const [text, setText] = useState("");
  const query = text.trim();
  const matches = options.filter((option) => option.label.toLowerCase().includes(query.toLowerCase()));
  const isNew = creatable && query !== "" && !options.some((option) => option.value === query);
  const isSearchable = creatable || options.length >= MIN_SEARCHABLE_OPTION_COUNT;
  const List = isSearchable ? SuggestionMenu : Menu;
  const menu = (
    <List
      aria-label={label}
      className="max-h-80"
      selectionMode={multiple ? "multiple" : "single"}
      disallowEmptySelection={!multiple}
      escapeKeyBehavior="none"
      shouldCloseOnSelect={!multiple}
      selectedKeys={selected}
      onSelectionChange={(keys) => {
        onChange(keys === "all" ? matches.map((option) => option.value) : ([...keys] as Value[]));
        setText("");
      }}
      renderEmptyState={() => (
        <p className="px-2 py-1.5 text-faint">{creatable ? "Type to create one" : "Nothing to choose"}</p>
      )}
    >
      {matches.slice(0, MAX_DISPLAYED_OPTION_COUNT).map(({ value, ...option }) => (
        <MenuItem key={value} id={value} {...option} />
      ))}
      {isNew && <MenuItem key={query} id={query} icon={Plus} label={`Create “${query}”`} />}
    </List>
  );
  if (!isSearchable) return menu;
  return (
    <Autocomplete inputValue={text} onInputChange={setText}>
      <PickerSearchField
        label={`Search ${label.toLowerCase()}`}
        placeholder={creatable ? "Find or create…" : "Search…"}
      />
      {menu}
      {matches.length > MAX_DISPLAYED_OPTION_COUNT && (
        <p className="border-t px-3 py-1.5 text-faint text-xs">
          {matches.length - MAX_DISPLAYED_OPTION_COUNT} more: type to narrow
        </p>
      )}
    </Autocomplete>
  );
}

interface TriggerProps {
  icon?: LucideIcon;
  /** Shown while no option is selected. */
  placeholder?: string;
  variant?: "plain" | "ghost";
  isDisabled?: boolean;
}

export function PickerButton(props: TriggerProps & { label: string; selectedLabels: string[] }) {
  const { label, selectedLabels, icon, placeholder = label, variant, isDisabled } = props;
  // The accessible name must contain the visible text, so that voice control can address the button.
  const emptyName = placeholder === label ? "none" : `none (${placeholder})`;
  return (
    <Button
      aria-label={`${label}: ${selectedLabels.join(", ") || emptyName}`}
      icon={icon}
      variant={variant}
      isDisabled={isDisabled}
      className="min-w-0 max-w-full shrink! font-normal [&>svg]:text-faint"
    >
      <span className={clsx("truncate", selectedLabels.length === 0 && "text-faint")}>
        {selectedLabels.join(", ") || placeholder}
      </span>
      {!isDisabled && <ChevronDown className="size-3" />}
    </Button>
  );
}

export function MultiPicker<Value extends string>(props: OptionListProps<Value> & TriggerProps) {
  const { options, selected } = props;
  const selectedLabels = selected.map(
    (value) => options.find((option) => option.value === value)?.label ?? value,
  );
  return (
    <MenuTrigger>
      <PickerButton {...props} selectedLabels={selectedLabels} />
      <Popover>
        <OptionList multiple {...props} />
      </Popover>
    </MenuTrigger>
  );
}

interface PickerProps<Value extends string> extends TriggerProps {
  label: string;
  options: PickerOption<Value>[];
  value: Value | null;
  creatable?: boolean;
  onChange(value: Value): void;
}

export function Picker<Value extends string>({ value, onChange, ...props }: PickerProps<Value>) {
  return (
    <MultiPicker
      {...props}
      multiple={false}
      selected={value === null ? [] : [value]}
      onChange={([next]) => next !== undefined && next !== value && onChange(next)}
    />
  );
}

/** Cannot collide with a real value: names start with a letter or digit, and branch names cannot contain a colon. */
const NONE_VALUE = ":none";

/** A picker with an extra first option, labelled `emptyLabel`, that sets the value to null. */
export function OptionalPicker({
  emptyLabel,
  options,
  value,
  onChange,
  ...props
}: Omit<PickerProps<string>, "onChange"> & { emptyLabel: string; onChange(value: string | null): void }) {
  return (
    <Picker
      {...props}
      options={[{ value: NONE_VALUE, label: emptyLabel }, ...options]}
      value={value ?? NONE_VALUE}
      onChange={(next) => onChange(next === NONE_VALUE ? null : next)}
    />
  );
}
