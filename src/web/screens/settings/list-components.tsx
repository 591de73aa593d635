import { ChevronRight, type LucideIcon, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import { Button, IconButton } from "../../ui/controls/button.tsx";

export function SettingsLinkRow({
  href,
  icon: Icon,
  name,
  detail,
}: {
  href: string;
  icon: LucideIcon;
  name: string;
  detail: string;
}) {
  return (
    <Link href={href} className="flex items-center gap-3 px-4 py-3 hover:bg-wash">
      <Icon className="size-4 text-faint" />
      <span className="shrink-0 font-medium">{name}</span>
      <span className="flex-1 truncate text-faint text-xs">{detail}</span>
      <ChevronRight className="text-faint" />
    </Link>
  );
}

export function RemovableItem({
  name,
  onRemove,
  children,
}: {
  name: string;
  onRemove(): void;
  children?: ReactNode;
}) {
  return (
    <div className="flex items-center gap-3 py-1.5 pr-3 pl-4">
      <code className="wrap-anywhere flex-1 text-xs">{name}</code>
      {children}
      <IconButton icon={X} label={`Remove ${name}`} onPress={onRemove} />
    </div>
  );
}

interface AddItemFormProps {
  hint?: string;
  fields: { label: string; placeholder: string; type?: "password" }[];
  /** Resolves to a truthy value if `values` were saved, which clears the form. */
  onAdd(values: string[]): Promise<unknown>;
}

export function AddItemForm({ hint, fields, onAdd }: AddItemFormProps) {
  const emptyValues = fields.map(() => "");
  const [values, setValues] = useState(emptyValues);
  return (
    <form
      className="grid gap-2 px-4 py-3"
      onSubmit={async (event) => {
        event.preventDefault();
        if (await onAdd(values)) setValues(emptyValues);
      }}
    >
      {hint && <p className="text-faint text-xs">{hint}</p>}
      <div className="flex gap-1.5">
        {fields.map(({ label, ...input }, index) => (
          <input
            key={label}
            {...input}
            aria-label={label}
            autoComplete="off"
            spellCheck={false}
            className="input font-mono text-xs"
            value={values[index]}
            onChange={(event) => setValues(values.with(index, event.target.value))}
          />
        ))}
        <Button type="submit" size="large" isDisabled={!values[0]?.trim()}>
          Add
        </Button>
      </div>
    </form>
  );
}

interface EditableListProps {
  hint: string;
  field: AddItemFormProps["fields"][number];
  items: string[];
  onChange(items: string[]): Promise<unknown>;
}

export function EditableList({ hint, field, items, onChange }: EditableListProps) {
  return (
    <>
      {items.map((item) => (
        <RemovableItem
          key={item}
          name={item}
          onRemove={() => onChange(items.filter((otherItem) => otherItem !== item))}
        />
      ))}
      <AddItemForm
        hint={hint}
        fields={[field]}
        onAdd={(addedItems) => onChange([...new Set([...items, ...addedItems])])}
      />
    </>
  );
}
