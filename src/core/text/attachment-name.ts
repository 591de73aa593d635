/**
 * Returns the name under which an upload is stored: a safe file name that is valid after `@` and is not in
 * `existingNames`.
 */
export function createAttachmentName(originalName: string, existingNames: string[]): string {
  const sanitizedName = (originalName.split(/[\\/]/).at(-1) ?? "")
    .replace(/[^\p{L}\p{M}\p{N}._-]+/gu, "-")
    .replace(/^[.-]+/, "");
  const extension = /\.[^.]{1,9}$/.exec(sanitizedName)?.[0] ?? "";
  const stem =
    [...sanitizedName.slice(0, sanitizedName.length - extension.length)].slice(0, 55).join("") || "file";
  const isNameInUse = (name: string) =>
    existingNames.some((existingName) => existingName.toLowerCase() === name.toLowerCase());
  let name = stem + extension;
  for (let copyNumber = 2; isNameInUse(name); copyNumber++) name = `${stem}-${copyNumber}${extension}`;
  return name;
}
