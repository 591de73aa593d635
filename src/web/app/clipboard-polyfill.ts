/**
 * Polyfill based on `execCommand("copy")`, because `navigator.clipboard` is unavailable over plain HTTP on a remote
 * host.
 */
async function writeText(text: string): Promise<void> {
  const handleCopy = (event: ClipboardEvent) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", handleCopy, { once: true });
  document.execCommand("copy");
}

if (!navigator.clipboard) Object.defineProperty(navigator, "clipboard", { value: { writeText } });
