import { useLiveApi } from "../../../api/queries.ts";
import { QueryBoundary } from "../../../api/query-boundary.tsx";
import { sendCommand } from "../../../api/send-command.ts";
import { Badge } from "../../../ui/badge.tsx";
import { Button } from "../../../ui/controls/button.tsx";
import { PageSection } from "../../../ui/layout/page-section.tsx";
import { requestConfirmation } from "../../../ui/overlays/confirmation-dialog.tsx";
import { RelativeTime } from "../../../ui/text/time.tsx";

async function revokeBrowserSession(id: string, name: string) {
  const body = "It needs a new link to get back in. Links that are not used yet stop working too.";
  if (await requestConfirmation({ title: `Sign out ${name}?`, body, confirmLabel: "Sign out" }))
    await sendCommand("browser.revoke", { id });
}

/** Lists the browsers and phones that are signed in as the user. */
export function BrowserSessions() {
  const query = useLiveApi("browser.list", {});
  return (
    <PageSection title="Signed in">
      <QueryBoundary query={query}>
        {({ items }) =>
          items.map(({ id, name, host, createdAt, usedAt, isCurrent }) => (
            <article key={id} aria-label={`${name} at ${host}`} className="flex items-center gap-3 px-4 py-3">
              <div className="min-w-0 flex-1">
                <h3 className="flex flex-wrap items-center gap-2 font-medium">
                  {name} {isCurrent && <Badge>This browser</Badge>}
                </h3>
                <p className="break-words text-faint text-xs">
                  {host} · signed in <RelativeTime at={createdAt} timeStyle="ago" />
                  {usedAt !== createdAt && (
                    <>
                      {" "}
                      · used <RelativeTime at={usedAt} timeStyle="ago" />
                    </>
                  )}
                </p>
              </div>
              <Button onPress={() => revokeBrowserSession(id, isCurrent ? "this browser" : name)}>
                Sign out
              </Button>
            </article>
          ))
        }
      </QueryBoundary>
    </PageSection>
  );
}
