import { useState } from "react";
import { BRIEF_HEADINGS, BRIEF_SECTIONS, splitBrief } from "../../../core/task/brief.ts";
import { Button } from "../../ui/controls/button.tsx";
import { VerbatimText } from "../../ui/text/message-text.tsx";

const MAX_COLLAPSED_SECTION_LENGTH = 600;

function BriefSection({ heading, text }: { heading: string; text: string }) {
  const [isExpanded, setExpanded] = useState(text.length <= MAX_COLLAPSED_SECTION_LENGTH);
  return (
    <div className="grid grid-cols-1 gap-x-3 @lg:grid-cols-[8.5rem_minmax(0,1fr)]">
      <dt className="font-medium text-faint text-xs/5">{heading}</dt>
      <dd>
        <VerbatimText text={isExpanded ? text : `${text.slice(0, MAX_COLLAPSED_SECTION_LENGTH)}…`} />
        {!isExpanded && (
          <Button size="small" className="mt-1" onPress={() => setExpanded(true)}>
            Show all
          </Button>
        )}
      </dd>
    </div>
  );
}

/** Renders `prompt` split into the brief's sections, followed by the `learnings` that the agent received. */
export function BriefSections({
  prompt,
  learnings = [],
}: {
  prompt: string;
  learnings?: { text: string }[];
}) {
  const brief = splitBrief(prompt);
  return (
    <dl className="@container grid grid-cols-1 gap-1.5">
      {BRIEF_SECTIONS.map(
        (part) =>
          brief[part] && <BriefSection key={part} heading={BRIEF_HEADINGS[part]} text={brief[part]} />,
      )}
      {learnings.length > 0 && (
        <BriefSection heading="Learnings given" text={learnings.map(({ text }) => text).join("\n")} />
      )}
    </dl>
  );
}
