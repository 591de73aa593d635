/** Converts an ACP elicitation form to a sequence of single questions. */
import type { CreateElicitationRequest, CreateElicitationResponse } from "@agentclientprotocol/sdk/unstable";
import { z } from "zod";

export interface AgentQuestion {
  text: string;
  options: string[];
}

/** Resolves to the answer, or to null if the question was cancelled. */
export type QuestionHandler = (question: AgentQuestion) => Promise<string | null>;

const choicesSchema = z.array(z.object({ const: z.string(), title: z.string() })).nullish();
const stringListSchema = z.array(z.string()).nullish();
const fieldSchema = z.object({
  type: z.string(),
  title: z.string().nullish(),
  description: z.string().nullish(),
  enum: stringListSchema,
  oneOf: choicesSchema,
  items: z.object({ enum: stringListSchema, anyOf: choicesSchema }).nullish(),
});
const formSchema = z.object({
  properties: z.record(z.string(), fieldSchema).default({}),
  required: stringListSchema,
});
type FormField = z.infer<typeof fieldSchema>;

function listChoices(field: FormField): { const: string; title: string }[] {
  const enumValues = field.type === "boolean" ? ["Yes", "No"] : (field.enum ?? field.items?.enum ?? []);
  return (
    field.oneOf ??
    field.items?.anyOf ??
    enumValues.map((enumValue) => ({ const: enumValue, title: enumValue }))
  );
}

function parseAnswer(field: FormField, answer: string) {
  if (field.type === "boolean") return /^(y|true|ok|allow)/i.test(answer);
  if (field.type === "number" || field.type === "integer")
    return Number.isNaN(Number(answer)) ? answer : Number(answer);
  return field.type === "array" ? [answer] : answer;
}

export async function fillElicitationForm(
  request: CreateElicitationRequest,
  askQuestion: QuestionHandler,
): Promise<CreateElicitationResponse> {
  const form = formSchema.safeParse("requestedSchema" in request ? request.requestedSchema : null);
  if (!form.success) return { action: "decline" };
  const fields = Object.entries(form.data.properties);
  if (fields.length === 0) {
    const answer = await askQuestion({ text: request.message, options: ["Yes", "No"] });
    return answer && parseAnswer({ type: "boolean" }, answer)
      ? { action: "accept", content: {} }
      : { action: "decline" };
  }
  const content: Record<string, ReturnType<typeof parseAnswer>> = {};
  for (let entry = fields.shift(); entry; entry = fields.shift()) {
    const [name, field] = entry;
    const fieldChoices = listChoices(field);
    // An optional string field that directly follows a choice field is the free-text "Other" value of that choice.
    const [nextName = "", nextField] = fields[0] ?? [];
    const hasOther =
      fieldChoices.length > 0 &&
      nextField?.type === "string" &&
      listChoices(nextField).length === 0 &&
      !form.data.required?.includes(nextName);
    if (hasOther) fields.shift();
    const isOnlyField = fields.length === 0 && Object.keys(content).length === 0;
    const text = [request.message, field.description ?? (isOnlyField ? null : (field.title ?? name))]
      .filter(Boolean)
      .join("\n\n");
    const answer = await askQuestion({ text, options: fieldChoices.map((choice) => choice.title) });
    if (answer === null) return { action: "cancel" };
    const selectedChoice = fieldChoices.find(
      (choice) => choice.title.toLowerCase() === answer.trim().toLowerCase(),
    );
    if (!selectedChoice && hasOther) content[nextName] = answer;
    else content[name] = parseAnswer(field, selectedChoice?.const ?? answer);
  }
  return { action: "accept", content };
}
