import clsx from "clsx";
import type { ReactNode } from "react";
import { Link } from "wouter";

interface Tab {
  href: string;
  label: string;
  isCurrent: boolean;
  badge?: ReactNode;
}

interface TabsProps {
  label: string;
  tabs: Tab[];
  /** Uses the segmented style, to distinguish these tabs from other tabs in the same row. */
  isSegmented?: boolean;
  className?: string;
}

/** Renders `tabs` as links, because each tab has its own URL. */
export function Tabs({ label, tabs, isSegmented, className }: TabsProps) {
  const currentTabClasses = isSegmented ? "bg-surface text-ink shadow-card" : "bg-wash text-ink";
  return (
    <nav
      aria-label={label}
      className={clsx("flex shrink-0 gap-0.5", isSegmented && "rounded-lg bg-wash p-0.5", className)}
    >
      {tabs.map((tab) => (
        <Link
          key={tab.label}
          href={tab.href}
          aria-current={tab.isCurrent ? "page" : undefined}
          className={clsx(
            "flex items-center gap-1.5 whitespace-nowrap rounded-md px-2.5 font-medium max-sm:px-2",
            isSegmented ? "h-6" : "h-7",
            tab.isCurrent ? currentTabClasses : "text-faint hover:text-ink",
          )}
        >
          {tab.label}
          {tab.badge}
        </Link>
      ))}
    </nav>
  );
}
