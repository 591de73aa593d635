import clsx from "clsx";
import { Ellipsis, Keyboard, SunMoon } from "lucide-react";
import { Button } from "react-aria-components";
import { Link, useLocation } from "wouter";
import { useSearch } from "wouter/use-browser-location";
import { useIsOffline } from "../../api/change-stream.ts";
import { useStatus } from "../../api/queries.ts";
import { isLensPath } from "../../navigation/board-view.ts";
import { setActiveOverlay } from "../../navigation/overlay-store.ts";
import { getScreenHref, navigateToScreen } from "../../navigation/screen-navigation.ts";
import { NAVIGATION_SCREENS } from "../../navigation/screens.ts";
import { useAskAlerts } from "../../notifications/ask-alerts.ts";
import { formatCount } from "../../ui/badge.tsx";
import { IconButton } from "../../ui/controls/button.tsx";
import { DropdownMenu, MenuItem } from "../../ui/controls/menu.tsx";
import { THEME_OPTIONS, useTheme } from "../../ui/theme.ts";

const SIDEBAR_SCREENS = NAVIGATION_SCREENS.filter((screen) => !screen.isLens);
/** Screens shown in the mobile navigation bar. The others are in `OverflowMenu`. */
const MOBILE_PATHS = ["/inbox", "/board", "/missions", "/activity"];
const OVERFLOW_SCREENS = SIDEBAR_SCREENS.filter(({ href }) => !MOBILE_PATHS.includes(href));

function getLinkClasses(isCurrent: boolean): string {
  return clsx(
    "relative flex flex-col items-center gap-0.5 rounded-lg pt-2 pb-1 font-medium text-2xs max-md:flex-1",
    "wide:flex-row wide:gap-2.5 wide:rounded-md wide:px-2 wide:py-1.25 wide:text-sm",
    isCurrent ? "bg-wash text-ink" : "text-faint hover:bg-wash hover:text-ink",
  );
}

function OverflowMenu({ isCurrent }: { isCurrent: boolean }) {
  return (
    <DropdownMenu
      aria-label="More"
      className="*:min-h-11"
      trigger={
        <Button aria-label="More screens" className={clsx(getLinkClasses(isCurrent), "md:hidden")}>
          <Ellipsis className="size-4" />
          More
        </Button>
      }
    >
      {OVERFLOW_SCREENS.map(({ href, label, icon }) => (
        <MenuItem key={href} label={label} icon={icon} onAction={() => navigateToScreen(href)} />
      ))}
    </DropdownMenu>
  );
}

function InboxCount() {
  const askCount = useStatus()?.asks;
  if (useIsOffline() || !askCount) return null;
  return (
    <span className="wide:static absolute top-0.5 right-[calc(50%-1.25rem)] wide:ml-auto min-w-4 rounded-full bg-amber px-1 wide:px-1.5 text-center font-semibold text-2xs text-[#2b1a00] tabular-nums">
      {formatCount(askCount)}
    </span>
  );
}

function ThemeMenu() {
  const { theme } = useTheme();
  return (
    <DropdownMenu
      aria-label="Theme"
      selectionMode="single"
      selectedKeys={[theme]}
      trigger={<IconButton icon={SunMoon} label="Theme" />}
    >
      {THEME_OPTIONS.map(({ value, label, icon }) => (
        <MenuItem
          key={value}
          id={value}
          label={label}
          icon={icon}
          onAction={() => useTheme.setState({ theme: value })}
        />
      ))}
    </DropdownMenu>
  );
}

/**
 * Renders the main navigation: a bottom bar on phones, a narrow sidebar where the board's five columns need the width,
 * and a full sidebar on wide screens.
 */
export function NavigationSidebar() {
  const [path] = useLocation();
  // Re-render when the query string changes, because the links include the board's filters.
  useSearch();
  useAskAlerts(useStatus()?.asks);
  const screen = path.replace(/^\/devices/, "/agents");
  const isCurrent = (href: string) => (href === "/board" ? isLensPath(screen) : screen.startsWith(href));
  return (
    <nav
      aria-label="Main"
      className="flex shrink-0 gap-0.5 wide:w-48! p-1.5 md:px-1 max-md:border-t md:w-18 md:flex-col md:py-2 wide:px-2.5"
    >
      <div className="mb-1.5 flex h-11 items-center justify-center wide:justify-start gap-2 wide:px-1.5 max-md:hidden">
        <img src="/icon.svg" alt="" className="size-6 wide:size-5" />
        <span className="wide:not-sr-only sr-only font-semibold tracking-tight">Mission Control</span>
      </div>
      {SIDEBAR_SCREENS.map(({ href, label, icon: Icon }) => (
        <Link
          key={href}
          href={getScreenHref(href)}
          aria-current={isCurrent(href) ? "page" : undefined}
          className={clsx(getLinkClasses(isCurrent(href)), !MOBILE_PATHS.includes(href) && "max-md:hidden")}
        >
          <Icon className="size-4" />
          {label} {href === "/inbox" && <InboxCount />}
        </Link>
      ))}
      <OverflowMenu isCurrent={OVERFLOW_SCREENS.some(({ href }) => isCurrent(href))} />
      <div className="mt-auto flex wide:flex-row flex-col items-center gap-1 max-md:hidden">
        <ThemeMenu />
        <IconButton
          icon={Keyboard}
          label="Keyboard shortcuts"
          keys="?"
          onPress={() => setActiveOverlay("keys")}
        />
      </div>
    </nav>
  );
}
