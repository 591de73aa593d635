import clsx from "clsx";
import { LoaderCircle, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Button as AriaButton, type ButtonProps, Tooltip, TooltipTrigger } from "react-aria-components";
import { ShortcutKeys } from "../keyboard-shortcuts.tsx";

const VARIANT_CLASSES = {
  primary: "bg-accent text-white shadow-card hover:brightness-110",
  danger: "bg-danger text-white shadow-card hover:brightness-110",
  plain: "border border-edge bg-surface text-ink shadow-card hover:bg-well",
  ghost: "text-soft hover:bg-wash hover:text-ink aria-expanded:bg-wash",
};

const SIZE_CLASSES = {
  small: "h-6 gap-1 px-2 text-xs",
  medium: "h-7 gap-1.5 px-2.5",
  large: "h-8 gap-1.5 px-3",
};

const BASE_CLASSES =
  "inline-flex shrink-0 items-center justify-center whitespace-nowrap rounded-md font-medium disabled:opacity-50";

interface Props extends Omit<ButtonProps, "children" | "className"> {
  variant?: keyof typeof VARIANT_CLASSES;
  size?: keyof typeof SIZE_CLASSES;
  icon?: LucideIcon;
  className?: string;
  children?: ReactNode;
}

export function Spinner() {
  return <LoaderCircle className="motion-safe:animate-spin" />;
}

export function Button({ variant = "plain", size = "medium", icon: Icon, children, ...props }: Props) {
  return (
    <AriaButton
      {...props}
      className={clsx(BASE_CLASSES, VARIANT_CLASSES[variant], SIZE_CLASSES[size], props.className)}
    >
      {props.isPending ? <Spinner /> : Icon && <Icon />}
      {children}
    </AriaButton>
  );
}

interface IconButtonProps extends Props {
  icon: LucideIcon;
  label: string;
  keys?: string;
}

export function IconButton({ icon: Icon, label, keys, variant = "ghost", size, ...props }: IconButtonProps) {
  return (
    <TooltipTrigger delay={500} closeDelay={0}>
      <AriaButton
        {...props}
        aria-label={label}
        className={clsx(
          BASE_CLASSES,
          VARIANT_CLASSES[variant],
          size === "small" ? "size-6" : "size-7",
          props.className,
        )}
      >
        <Icon />
      </AriaButton>
      <Tooltip offset={6} className="floating pointer-events-none flex items-center gap-2 px-2 py-1 text-xs">
        {label}
        {keys && <ShortcutKeys keys={keys} />}
      </Tooltip>
    </TooltipTrigger>
  );
}
