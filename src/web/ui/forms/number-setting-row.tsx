import { SettingRow } from "../layout/page-section.tsx";
import { InlineInput } from "./field.tsx";

interface Props {
  label: string;
  hint: string;
  value: number;
  onSave(value: number): Promise<unknown>;
}

export function NumberSettingRow({ label, hint, value, onSave }: Props) {
  return (
    <SettingRow label={label} hint={hint}>
      <InlineInput
        label={label}
        inputMode="numeric"
        className="input w-20 text-right tabular-nums"
        saved={String(value)}
        onSave={(text) => (/^\s*\d+\s*$/.test(text) ? onSave(Number(text)) : null)}
      />
    </SettingRow>
  );
}
