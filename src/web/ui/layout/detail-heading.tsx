import { ArrowLeft } from "lucide-react";
import { Link } from "wouter";
import { Button } from "../controls/button.tsx";

interface DetailHeadingProps {
  backHref: string;
  name: string;
  detail: string;
  onRemove(): void;
}

export function DetailHeading({ backHref, name, detail, onRemove }: DetailHeadingProps) {
  return (
    <div className="flex items-center gap-2">
      <Link
        href={backHref}
        aria-label="Back to the list"
        className="grid size-7 shrink-0 place-items-center rounded-md text-soft hover:bg-wash"
      >
        <ArrowLeft />
      </Link>
      <div className="min-w-0 flex-1">
        <h2 className="truncate font-semibold text-base">{name}</h2>
        <p className="wrap-anywhere font-mono text-2xs text-faint">{detail}</p>
      </div>
      <Button onPress={onRemove}>Remove</Button>
    </div>
  );
}
