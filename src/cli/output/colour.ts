/**
 * Colours are encoded as Unicode noncharacters, and converted to ANSI codes only after `sanitizeTerminalText` has
 * replaced all control characters. Agent text that contains a marker can therefore only change colours.
 */
import type { DisplayState } from "../../core/task/vocabulary.ts";

const ANSI_CODES = { plain: 0, bold: 1, faint: 2, red: 31, green: 32, amber: 33, blue: 34, violet: 35 };
type TerminalColour = keyof typeof ANSI_CODES;

const FIRST_MARKER_CODE_POINT = 0xfdd0;
const COLOUR_MARKER_PATTERN = /[\uFDD0-\uFDD7]/g;
const getColourMarker = (colour: TerminalColour) =>
  String.fromCharCode(FIRST_MARKER_CODE_POINT + Object.keys(ANSI_CODES).indexOf(colour));

const STATUS_COLOURS = new Map<string, TerminalColour>([
  ...(Object.entries({
    ...{ active: "blue", running: "blue", planning: "blue", verifying: "blue", waiting: "amber" },
    ...{ review: "violet", done: "green", failed: "red", stalled: "red", cancelled: "faint" },
  } satisfies Partial<Record<DisplayState, TerminalColour>>) as [DisplayState, TerminalColour][]),
  ["ok", "green"],
  ["ready", "green"],
  ["error", "red"],
  ["warning", "bold"],
]);

export function colourText(colour: TerminalColour, text: string): string {
  return text && getColourMarker(colour) + text + getColourMarker("plain");
}

/** Returns `status` unchanged if it is not in `STATUS_COLOURS`. */
export function colourStatus(status: string): string {
  const colour = STATUS_COLOURS.get(status);
  return colour ? colourText(colour, status) : status;
}

export function stripColourMarkers(text: string): string {
  return text.replace(COLOUR_MARKER_PATTERN, "");
}

export function renderColourMarkers(stream: NodeJS.WriteStream, text: string): string {
  if (!stream.isTTY || !stream.hasColors()) return stripColourMarkers(text);
  const coloured = text.replace(
    COLOUR_MARKER_PATTERN,
    (marker) => `\x1b[${Object.values(ANSI_CODES)[marker.charCodeAt(0) - FIRST_MARKER_CODE_POINT]}m`,
  );
  return coloured === text ? text : coloured.replace(/\n?$/, "\x1b[0m$&");
}
