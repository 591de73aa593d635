/** Opens what a notification is about, and says so when the server is out of reach. It caches nothing. */

const OFFLINE_PAGE = `<!doctype html><html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1"><meta name="color-scheme" content="light dark">
<title>Mission Control</title>
<main style="max-width: 20rem; margin: 35vh auto 0; font: 15px/1.5 system-ui; text-align: center">
<h1 style="font-size: 1.1em">Mission Control cannot be reached</h1>
<p>Check that it is running, and that this device is on its network.</p><a href="">Try again</a></main></html>`;

self.addEventListener("install", () => self.skipWaiting());

self.addEventListener("fetch", (event) => {
  if (event.request.mode !== "navigate") return;
  const offline = () => new Response(OFFLINE_PAGE, { headers: { "content-type": "text/html" } });
  event.respondWith(fetch(event.request).catch(offline));
});

async function show(path) {
  const [tab] = await self.clients.matchAll({ type: "window", includeUncontrolled: true });
  if (!tab) return self.clients.openWindow(path);
  // The tab moves without a reload, which keeps whatever is being typed in it.
  tab.postMessage(path);
  return tab.focus();
}

self.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(show(event.notification.data));
});
