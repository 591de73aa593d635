import {
  Activity,
  Bot,
  CalendarClock,
  Flag,
  Inbox,
  ListChecks,
  Radio,
  ScanEye,
  Settings,
  SquareKanban,
} from "lucide-react";

/**
 * Top-level screens. The shortcut is G followed by `key`. Entries with `isLens` are tabs of the board and are omitted
 * from the sidebar.
 */
export const NAVIGATION_SCREENS = [
  { href: "/inbox", label: "Inbox", icon: Inbox, key: "i" },
  { href: "/board", label: "Board", icon: SquareKanban, key: "b" },
  { href: "/status", label: "Status", icon: ListChecks, key: "t", isLens: true },
  { href: "/live", label: "Live", icon: Radio, key: "l", isLens: true },
  { href: "/review", label: "Review", icon: ScanEye, key: "r", isLens: true },
  { href: "/missions", label: "Missions", icon: Flag, key: "m" },
  { href: "/schedules", label: "Schedules", icon: CalendarClock, key: "h" },
  { href: "/agents", label: "Agents", icon: Bot, key: "a" },
  { href: "/activity", label: "Activity", icon: Activity, key: "v" },
  { href: "/settings", label: "Settings", icon: Settings, key: "s" },
];
