import { cardFieldShape, type TaskFields } from "../../core/task/task-fields.ts";
import { type Card, cardSchema } from "./tasks.ts";

/** The card properties that are not copied from a task field. A started task's `base` comes from its workspace. */
type ComputedProperties = Omit<Card, Exclude<keyof typeof cardFieldShape, "base">>;

const CARD_KEYS = new Set(["id", "title", "status", "state", "column", ...Object.keys(cardSchema.shape)]);

const propertySources = [...CARD_KEYS].map((key) => {
  const parameterName = key in cardFieldShape && key !== "base" ? "fields" : "computed";
  return `${key}: ${parameterName}.${key}`;
});

/**
 * Returns a card with the card fields of `fields` and the properties of `computed`. The function is compiled once to a
 * single object literal, because a loop or a spread over the fields costs about a microsecond more per card. Its source
 * contains only the keys of `cardSchema`.
 */
export const createCard = new Function("fields", "computed", `return { ${propertySources.join(", ")} };`) as (
  fields: TaskFields,
  computed: ComputedProperties,
) => Card;
