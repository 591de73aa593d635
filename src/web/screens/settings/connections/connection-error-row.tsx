import { ErrorMessage } from "../../../ui/text/message-text.tsx";

/** Section row that shows a connection error. Renders nothing if `text` is null. */
export function ConnectionErrorRow({ text }: { text: string | null }) {
  if (!text) return null;
  return (
    <div className="px-4 py-3">
      <ErrorMessage text={text} />
    </div>
  );
}
