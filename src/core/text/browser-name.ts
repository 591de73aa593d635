/** A User-Agent header also names the browsers that its browser derives from, so the first matching pattern wins. */
const BROWSER_PATTERNS = {
  Edge: /Edg(e|A|iOS)?\//,
  Firefox: /Firefox|FxiOS/,
  Chrome: /Chrome|CriOS/,
  Safari: /Safari|iPhone/,
};
const PLATFORM_PATTERNS = {
  iPhone: /iPhone/,
  iPad: /iPad/,
  Android: /Android/,
  macOS: /Macintosh/,
  Windows: /Windows/,
  ChromeOS: /CrOS/,
  Linux: /Linux/,
};

/** Returns a label such as "Safari on iPhone". The label contains only constants, because `userAgent` is untrusted. */
export function describeUserAgent(userAgent: string): string {
  const findFirstMatch = (table: Record<string, RegExp>) =>
    Object.entries(table).find(([, pattern]) => pattern.test(userAgent))?.[0];
  const [browser = "A browser", platform] = [
    findFirstMatch(BROWSER_PATTERNS),
    findFirstMatch(PLATFORM_PATTERNS),
  ];
  return platform ? `${browser} on ${platform}` : browser;
}
