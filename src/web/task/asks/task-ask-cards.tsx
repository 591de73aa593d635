import { useApi } from "../../api/queries.ts";
import { AskCard } from "./ask-card.tsx";

/**
 * Loads the asks from `task.show`, because list operations truncate long commands and the user must see a whole command
 * before allowing it.
 */
export function TaskAskCards({ id }: { id: string }) {
  return useApi("task.show", { id }).data?.asks.map((ask) => <AskCard key={ask.id} ask={ask} />);
}
