import { type ComponentProps, useEffect, useState } from "react";
import { Button } from "../../ui/controls/button.tsx";

/**
 * Clicks within this delay after a button appears are ignored, because they were probably aimed at the previous
 * content.
 */
export const ACTIVATION_DELAY_MS = 600;

const lastPointerPosition = { x: Number.NaN, y: Number.NaN };
addEventListener(
  "pointermove",
  ({ clientX: x, clientY: y }) => Object.assign(lastPointerPosition, { x, y }),
  true,
);

/**
 * Button that guards against accidental answers, since asks appear, disappear and move without user input. It ignores
 * the second click of a double click, and any click within `ACTIVATION_DELAY_MS` after it mounts or moves under a
 * stationary pointer.
 */
export function AnswerButton({
  onAnswer,
  ...buttonProps
}: ComponentProps<typeof Button> & { onAnswer(): void }) {
  const [isActive, setActive] = useState(false);
  useEffect(() => {
    if (isActive) return;
    const timer = setTimeout(setActive, ACTIVATION_DELAY_MS, true);
    return () => clearTimeout(timer);
  }, [isActive]);
  return (
    <span
      className="contents"
      onPointerOver={({ clientX, clientY, pointerType }) => {
        if (pointerType === "mouse" && clientX === lastPointerPosition.x && clientY === lastPointerPosition.y)
          setActive(false);
      }}
    >
      <Button
        {...buttonProps}
        aria-disabled={!isActive}
        onClick={(event) => isActive && event.detail <= 1 && onAnswer()}
      />
    </span>
  );
}
