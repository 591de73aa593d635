import clsx from "clsx";
import { Check, ChevronRight, type LucideIcon } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import {
  Menu as AriaMenu,
  MenuItem as AriaMenuItem,
  MenuSection as AriaMenuSection,
  Popover as AriaPopover,
  Header,
  type MenuItemProps,
  type MenuProps,
  type MenuSectionProps,
  MenuTrigger,
  type PopoverProps,
  Separator,
} from "react-aria-components";
import { ShortcutKeys } from "../keyboard-shortcuts.tsx";

export function Popover(props: PopoverProps) {
  return (
    <AriaPopover offset={4} {...props} className="floating flex min-w-48 max-w-[min(22rem,92vw)] flex-col" />
  );
}

/** Popover for a submenu. Below a viewport width of 640 px, it opens under its item instead of beside it. */
export function Submenu({ children }: { children: ReactNode }) {
  return <Popover placement={innerWidth < 640 ? "bottom end" : "end top"}>{children}</Popover>;
}

export function Menu(props: MenuProps<object> & { className?: string }) {
  return (
    <AriaMenu {...props} className={clsx("min-h-0 overflow-y-auto p-1 outline-none", props.className)} />
  );
}

/** A menu under a search field. The menu itself must not receive focus, so a wrapper element scrolls instead. */
export function SuggestionMenu({ className, ...menuProps }: MenuProps<object> & { className: string }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <div tabIndex={0} className={clsx("min-h-0 overflow-y-auto", className)}>
      <Menu {...menuProps} />
    </div>
  );
}

/** Renders a `trigger` button and the menu that it opens. */
export function DropdownMenu({
  trigger,
  ...menuProps
}: MenuProps<object> & { trigger: ReactElement; className?: string }) {
  return (
    <MenuTrigger>
      {trigger}
      <Popover>
        <Menu {...menuProps} />
      </Popover>
    </MenuTrigger>
  );
}

interface LabelledMenuItemProps extends Omit<MenuItemProps, "children"> {
  label: string;
  icon?: LucideIcon;
  /** Rendered in the icon's position if `icon` is not set. */
  marker?: ReactNode;
  /** Secondary text below the label. */
  description?: string;
  /** Muted text at the end of the row. */
  hint?: string;
  keys?: string;
  danger?: boolean;
}

export function MenuItem({
  label,
  icon: Icon,
  marker,
  description,
  hint,
  keys,
  danger,
  ...props
}: LabelledMenuItemProps) {
  return (
    <AriaMenuItem
      textValue={label}
      {...props}
      className={clsx(
        "flex min-h-7.5 cursor-default items-center gap-2 rounded-md px-2 py-1 outline-none",
        "data-focused:bg-wash data-open:bg-wash data-disabled:opacity-50",
        danger && "text-bad",
      )}
    >
      {({ isSelected, selectionMode, hasSubmenu }) => (
        <>
          {Icon ? <Icon className={danger ? undefined : "text-faint"} /> : marker}
          <span className="min-w-0 flex-1">
            <span className="block truncate">{label}</span>
            {description && <span className="block text-faint text-xs">{description}</span>}
          </span>
          {hint && <span className="text-faint text-xs tabular-nums">{hint}</span>}
          {keys && (
            <span className="flex text-faint">
              <ShortcutKeys keys={keys} hint />
            </span>
          )}
          {selectionMode !== "none" && <Check className={clsx(!isSelected && "invisible")} />}
          {hasSubmenu && <ChevronRight className="text-faint" />}
        </>
      )}
    </AriaMenuItem>
  );
}

export function MenuSection({
  title,
  children,
  ...props
}: MenuSectionProps<object> & { title: string; children: ReactNode }) {
  return (
    <AriaMenuSection {...props}>
      <Header className="px-2 pt-1.5 pb-1 font-medium text-2xs text-faint">{title}</Header>
      {children}
    </AriaMenuSection>
  );
}

export function MenuSeparator() {
  return <Separator className="-mx-1 my-1 border-t" />;
}
