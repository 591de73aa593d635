/** Parses links between notes in Obsidian syntax. */

export interface NoteLink {
  start: number;
  end: number;
  /** The linked note, or an empty string for a link within the same note. */
  target: string;
  /** A heading, or a block reference in the form `^id`. */
  anchor: string;
  label: string;
  isEmbed: boolean;
}

const FENCED_CODE_PATTERN = /^[ \t>]*(`{3,}(?!`)|~{3,}(?!~))[^\n`]*\n[\s\S]*?(?:^[ \t>]*\1|(?![\s\S]))/gm;
const INLINE_CODE_PATTERN = /(?<!`)(`{1,2})[^`\n]+\1/g;
const COMMENT_PATTERN = /%%[\s\S]*?%%/g;
const LINK_PATTERN =
  /(?<!\\)(!?)(?:\[\[([^[\]\n]+)\]\]|\[([^[\]\n]*)\]\((?:<([^<>\n]+)>|((?:[^()\s]|\([^()\s]*\))+))\))/g;

function blankMatches(text: string, patterns: RegExp[]): string {
  const toSpaces = (match: string) => match.replace(/[^\n]/g, " ");
  return patterns.reduce((result, pattern) => result.replace(pattern, toSpaces), text);
}

function decodeUrl(url: string): string {
  try {
    return decodeURIComponent(url);
  } catch {
    return url;
  }
}

/** Parses `[[note]]`, `[[note#heading|text]]`, `![[note]]` and `[text](note.md)`, ignoring code and comments. */
export function parseNoteLinks(text: string): NoteLink[] {
  return [
    ...blankMatches(text, [FENCED_CODE_PATTERN, INLINE_CODE_PATTERN, COMMENT_PATTERN]).matchAll(LINK_PATTERN),
  ].flatMap((match) => {
    const [source, embedMarker, wikiLink, linkText, bracketedUrl, url = bracketedUrl ?? ""] = match;
    if (/^([a-z][\w+.-]*:|\/\/)/i.test(url)) return [];
    // Inside a table, the `|` separator is escaped with a backslash.
    const [destination = "", label = linkText] = wikiLink ? wikiLink.split(/\\?\|(.*)/) : [decodeUrl(url)];
    const [target = "", ...anchors] = destination.split("#").map((part) => part.trim());
    return {
      start: match.index,
      end: match.index + source.length,
      target,
      anchor: anchors.at(-1) ?? "",
      label: label?.trim() || [target, ...anchors].filter(Boolean).join(" > "),
      isEmbed: embedMarker === "!",
    };
  });
}

export function replaceNoteLinks(text: string, formatLink: (link: NoteLink) => string): string {
  const links = parseNoteLinks(text);
  const segments = links.map(
    (link, index) => text.slice(links[index - 1]?.end ?? 0, link.start) + formatLink(link),
  );
  return segments.join("") + text.slice(links.at(-1)?.end ?? 0);
}

/** Replaces links with their labels and removes heading and bold markers, for use in a snippet. */
export function stripMarkup(text: string): string {
  return replaceNoteLinks(text, ({ label }) => label).replace(/^#{1,6} |\*\*/gm, "");
}

/** Removes `%%comments%%` outside code. Such comments are private to the note's author. */
export function stripNoteComments(text: string): string {
  const comments = [
    ...blankMatches(text, [FENCED_CODE_PATTERN, INLINE_CODE_PATTERN]).matchAll(COMMENT_PATTERN),
  ];
  return comments.reduceRight(
    (result, { 0: comment, index }) => result.slice(0, index) + result.slice(index + comment.length),
    text,
  );
}

/** Reduces `heading` to its letters and digits, because a link cannot contain every punctuation character. */
export function toHeadingAnchor(heading: string): string {
  return (heading.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join("-");
}

/**
 * Returns the heading section or block that `anchor` identifies, all of `text` if `anchor` is empty, or null if there
 * is no match.
 */
export function extractNoteSection(text: string, anchor: string): string | null {
  if (!anchor) return text;
  if (anchor.startsWith("^")) {
    const blocks = text.split(/\n\s*\n|\n(?=[-*+] )/).map((block) => block.trim());
    const index = blocks.findIndex((block) => block.endsWith(anchor));
    // The block id of a table or a quote is on a separate line after the block.
    return index < 0 ? null : blocks[index]?.slice(0, -anchor.length).trim() || (blocks[index - 1] ?? null);
  }
  const headings = [...blankMatches(text, [FENCED_CODE_PATTERN]).matchAll(/^(#{1,6}) (.*)/gm)];
  const heading = headings.find(
    ([, , headingText = ""]) => toHeadingAnchor(headingText) === toHeadingAnchor(anchor),
  );
  if (!heading) return null;
  const level = heading[1]?.length ?? 1;
  const nextHeading = headings.find(
    ({ 1: hashes = "", index }) => index > heading.index && hashes.length <= level,
  );
  return text.slice(heading.index, nextHeading?.index).trim();
}

/** Returns the file name of `note`, which is the title as in Obsidian. */
export function getNoteTitle(note: string): string {
  return note.slice(note.lastIndexOf("/") + 1);
}
