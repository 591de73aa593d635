import clsx from "clsx";
import {
  Bot,
  Bug,
  ChartLine,
  Code,
  Compass,
  Database,
  FlaskConical,
  type LucideIcon,
  Palette,
  PenLine,
  Search,
  Shield,
  Wrench,
} from "lucide-react";
import type { AgentColour, AgentIcon } from "../../../core/agents/agent-profile.ts";

const ICON_COMPONENTS: Record<AgentIcon, LucideIcon> = {
  bot: Bot,
  code: Code,
  bug: Bug,
  flask: FlaskConical,
  pen: PenLine,
  search: Search,
  shield: Shield,
  compass: Compass,
  palette: Palette,
  database: Database,
  wrench: Wrench,
  chart: ChartLine,
};

/** Colour indicates status everywhere else, so an agent's colour is used only inside its avatar. */
const COLOUR_CLASSES: Record<AgentColour, string> = {
  grey: "text-soft",
  blue: "text-working",
  teal: "text-[light-dark(#0b7078,#4fd1d9)]",
  green: "text-good",
  violet: "text-review",
  pink: "text-[light-dark(#b8267c,#ff8fcb)]",
  red: "text-bad",
};

export function AgentAvatar({
  icon,
  colour,
  className = "size-8",
}: {
  icon: AgentIcon;
  colour: AgentColour;
  className?: string;
}) {
  const Icon = ICON_COMPONENTS[icon];
  return (
    <span
      className={clsx(
        "grid shrink-0 place-items-center rounded-lg bg-current/10",
        COLOUR_CLASSES[colour],
        className,
      )}
    >
      <Icon className="size-1/2" />
    </span>
  );
}
