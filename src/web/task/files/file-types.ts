/** Media types by extension, for images that are previewed instead of shown as a diff. */

const IMAGE_MEDIA_TYPES = new Map([
  ...["png", "jpeg", "gif", "webp", "avif", "bmp"].map((name) => [name, `image/${name}`] as const),
  ["jpg", "image/jpeg"],
  ["ico", "image/x-icon"],
  ["svg", "image/svg+xml"],
]);

function getExtension(path: string): string {
  return /\.(\w+)$/.exec(path)?.[1]?.toLowerCase() ?? "";
}

export function getPreviewKind(path: string): "markdown" | "image" | "pdf" | null {
  const extension = getExtension(path);
  if (extension === "md" || extension === "markdown") return "markdown";
  if (extension === "pdf") return "pdf";
  return IMAGE_MEDIA_TYPES.has(extension) ? "image" : null;
}

/** Returns a `data:` URL. Its origin is opaque, so an SVG opened from it cannot access the app's origin. */
export function createImageDataUrl(path: string, base64: string): string {
  return `data:${IMAGE_MEDIA_TYPES.get(getExtension(path))};base64,${base64}`;
}

export function decodeBase64Bytes(base64: string): Uint8Array<ArrayBuffer> {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return bytes;
}

export function decodeBase64Text(base64: string): string {
  return new TextDecoder().decode(decodeBase64Bytes(base64));
}

/**
 * Resolves `href` relative to `documentPath` and returns a path within the task's files. Returns null for an external
 * or invalid URL.
 */
export function resolveDocumentLink(documentPath: string, href: string): string | null {
  const rootUrl = "https://work.invalid/";
  try {
    const url = new URL(href, rootUrl + documentPath.split("/").map(encodeURIComponent).join("/"));
    return url.href.startsWith(rootUrl) ? decodeURIComponent(url.pathname.slice(1)) : null;
  } catch {
    return null;
  }
}
