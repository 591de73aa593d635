import type { NoteView } from "../../../contract/operations/search.ts";
import { type NoteLink, replaceNoteLinks, toHeadingAnchor } from "../../../core/text/note-links.ts";
import { getNoteHref } from "../../navigation/knowledge-hrefs.ts";

const BLOCK_ID_PATTERN = /(?:^| )\^[a-z\d-]+$/gim;
const CALLOUT_PATTERN = /^((?:> ?)+)\[!(\w+)\][+-]? *(.*)/gm;

function escapeMarkdown(text: string): string {
  return text.replace(/[!-/:-@[-`{-~]/g, "\\$&");
}

/**
 * Converts a note to standard Markdown: wiki links become links to knowledge pages, and embeds become inline block
 * quotes.
 */
export function convertNoteToMarkdown(set: string, { title, text, links, embeds }: NoteView): string {
  const renderLink = (link: NoteLink) => {
    const note = links.find(({ target }) => target === link.target)?.note;
    if (!note)
      return link.isEmbed ? `![${escapeMarkdown(link.target)}](#)` : `[${escapeMarkdown(link.label)}](#)`;
    const anchor = link.anchor && `#${encodeURIComponent(toHeadingAnchor(link.anchor))}`;
    const markdownLink = `[${escapeMarkdown(link.label)}](<${getNoteHref(set, note)}${anchor}>)`;
    const embed =
      link.isEmbed && embeds.find(({ target, anchor }) => target === link.target && anchor === link.anchor);
    if (!embed) return markdownLink;
    const embedText = replaceNoteLinks(embed.text, ({ label }) => escapeMarkdown(label));
    return `\n\n${`${embedText}\n\n${markdownLink}`.replace(/^/gm, "> ")}\n\n`;
  };
  // Strips a leading title heading, because the page already displays the title.
  const body = text.startsWith(`# ${title}\n`) ? text.slice(text.indexOf("\n")) : text;
  return replaceNoteLinks(body, renderLink)
    .replace(BLOCK_ID_PATTERN, "")
    .replace(CALLOUT_PATTERN, (_, quote, kind, caption) => `${quote}**${caption || kind}**`);
}
