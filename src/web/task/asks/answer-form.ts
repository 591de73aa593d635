import type { OperationInput } from "../../../contract/index.ts";
import type { Ask } from "../../../core/task/task-schemas.ts";

export type AskAnswer = Omit<OperationInput<"ask.answer">, "id">;

interface AnswerChoice {
  label: string;
  answer: AskAnswer;
  /** Keyboard shortcut that selects this choice in the inbox. */
  key?: string;
}

interface AnswerForm {
  choices: AnswerChoice[];
  /** Optional free-text field, with the `answer` that Enter submits. */
  textField?: { label: string; submitLabel: string; answer: AskAnswer };
}

/**
 * Returns the possible answers to `ask`, for the board card, the inbox and the chat. `draftText` is the text that the
 * user typed.
 */
export function buildAnswerForm(ask: Ask, draftText = ""): AnswerForm {
  const createAllowChoice = (label: string) => ({ label, answer: { text: "allow" }, key: "a" });
  const createDenyChoice = (label: string) => ({
    label,
    answer: { text: "deny", note: draftText || undefined },
    key: "d",
  });
  if (ask.isProposal) return { choices: [createAllowChoice("Approve"), createDenyChoice("Decline")] };
  if (ask.edit) return { choices: [createAllowChoice("Allow"), createDenyChoice("Deny")] };
  switch (ask.kind) {
    case "permission": {
      const alwaysAllowChoice = {
        label: "Always allow in this project",
        answer: { text: "allow", always: true },
      };
      return {
        choices: [
          createAllowChoice("Allow once"),
          ...(ask.rule ? [alwaysAllowChoice] : []),
          createDenyChoice("Deny"),
        ],
        textField: {
          label: "Or deny with a note",
          submitLabel: "Deny with note",
          answer: { text: "deny", note: draftText },
        },
      };
    }
    case "plan":
      return {
        choices: [createAllowChoice("Approve and run"), createDenyChoice("Dismiss")],
        textField: {
          label: "What should change?",
          submitLabel: "Request changes",
          answer: { text: draftText },
        },
      };
    case "budget":
      return { choices: [createAllowChoice("Allow more"), createDenyChoice("Keep the cap")] };
    case "failure":
      return {
        choices: [{ label: ask.schedule ? "Enable again" : "Retry", answer: { text: "retry" }, key: "a" }],
      };
    default:
      return {
        choices: (ask.options ?? []).map((text, index) => ({
          label: text,
          answer: { text },
          key: String(index + 1),
        })),
        textField: ask.link
          ? undefined
          : { label: "Your answer", submitLabel: "Answer", answer: { text: draftText } },
      };
  }
}
