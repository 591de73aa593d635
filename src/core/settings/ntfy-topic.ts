/** The public ntfy server requires no authentication, so only the secrecy of the topic name protects a topic. */
const PUBLIC_NTFY_HOST = "ntfy.sh";
/** Matches 14 alphanumeric characters that are not just lower-case words. */
const RANDOM_SEGMENT_PATTERN = /(?=[a-z]*[A-Z\d])[a-zA-Z\d]{14}/;

export function generateTopicUrl(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(10));
  const hexDigits = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");

  return `https://${PUBLIC_NTFY_HOST}/missionctl-${hexDigits}`;
}

export function isGuessableTopic(topicUrl: string): boolean {
  const { hostname, pathname, username, search } = new URL(topicUrl);
  return hostname === PUBLIC_NTFY_HOST && !username && !search && !RANDOM_SEGMENT_PATTERN.test(pathname);
}
