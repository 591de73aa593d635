import clsx from "clsx";
import { useId } from "react";
import { SCORE_DIMENSION_LABELS } from "../../../core/learning/learnings.ts";
import { SCORE_DIMENSIONS } from "../../../core/task/vocabulary.ts";
import { setDraftScore } from "../feedback/review-draft.ts";
import type { VerdictForm } from "./use-verdict-form.ts";

export function ScoreFields({ verdict: { task, scores, scoreKeys } }: { verdict: VerdictForm }) {
  const groupId = useId();
  return (
    <div className="-mx-1.5 grid">
      {SCORE_DIMENSIONS.map((dimension, index) => (
        <div
          key={dimension}
          role="radiogroup"
          aria-label={SCORE_DIMENSION_LABELS[dimension]}
          className={clsx(
            "flex items-center gap-0.5 rounded-md px-1.5 py-0.75",
            index === scoreKeys.activeIndex && "md:bg-wash",
          )}
          onFocus={() => scoreKeys.setActiveIndex(index)}
        >
          <span className="flex-1 truncate">{SCORE_DIMENSION_LABELS[dimension]}</span>
          {[1, 2, 3, 4, 5].map((value) => (
            <label
              key={value}
              className="relative grid size-6 shrink-0 place-items-center rounded-md border border-edge bg-surface text-soft text-xs tabular-nums outline-accent outline-offset-1 hover:border-faint has-checked:border-accent has-checked:bg-accent has-checked:text-white has-focus-visible:outline-2 max-md:size-8"
            >
              <input
                type="radio"
                name={`${groupId} ${dimension}`}
                checked={scores[dimension] === value}
                className="absolute inset-0 size-full opacity-0"
                onChange={() => setDraftScore(task, dimension, value)}
                // Clicking the selected score again clears it.
                onClick={() => scores[dimension] === value && setDraftScore(task, dimension, null)}
              />
              {value}
            </label>
          ))}
        </div>
      ))}
    </div>
  );
}
