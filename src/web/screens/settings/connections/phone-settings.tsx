import { QrCode } from "lucide-react";
import { useState } from "react";
import type { OperationOutput } from "../../../../contract/index.ts";
import type { PhoneView } from "../../../../contract/views/phone.ts";
import type { Settings } from "../../../../core/settings/settings.ts";
import { useApi, useUncachedApi } from "../../../api/queries.ts";
import { QueryBoundary } from "../../../api/query-boundary.tsx";
import { sendCommand } from "../../../api/send-command.ts";
import { Button } from "../../../ui/controls/button.tsx";
import { InlineInput } from "../../../ui/forms/field.tsx";
import { PageSection, SettingRow } from "../../../ui/layout/page-section.tsx";
import { requestConfirmation } from "../../../ui/overlays/confirmation-dialog.tsx";
import { Dialog } from "../../../ui/overlays/dialog.tsx";
import { CopyButton } from "../../../ui/text/code-block.tsx";
import { BrowserSessions } from "./browser-sessions.tsx";
import { ConnectionErrorRow } from "./connection-error-row.tsx";

type SignInLink = OperationOutput<"phone.link">;

function SignInDialog({ signIn: { url, qr }, onClose }: { signIn: SignInLink; onClose(): void }) {
  const pathSegments = qr.flatMap((row, y) =>
    [...row].flatMap((cell, x) => (cell === "1" ? `M${x} ${y}h1v1h-1z` : [])),
  );
  return (
    <Dialog title="Sign in a device" onClose={onClose}>
      <div className="grid grid-cols-1 justify-items-center gap-3 text-center">
        <svg
          role="img"
          aria-label="QR code"
          viewBox={`0 0 ${qr.length} ${qr.length}`}
          shapeRendering="crispEdges"
          className="size-64 rounded-lg border bg-white"
        >
          <path d={pathSegments.join("")} fill="#000" />
        </svg>
        <p className="text-soft">
          Scan it with the camera. It works once, within ten minutes, and whoever uses it acts as you.
        </p>
        <div className="flex max-w-full items-center gap-1">
          <code className="truncate text-faint text-xs">{url}</code>
          <CopyButton label="Copy the link" text={url} />
        </div>
      </div>
    </Dialog>
  );
}

function RemoteAccessSection({
  phone,
  settings,
  onSaved,
}: {
  phone: PhoneView;
  settings: Settings;
  onSaved(): void;
}) {
  const [address] = phone.addresses;
  const inputProps = { spellCheck: false, autoCapitalize: "none", className: "input w-64 font-mono text-xs" };

  async function saveSetting(key: "server.hosts" | "server.bind", value: string) {
    const body =
      "Anyone on that network can reach the sign-in. Without TLS they can also read your token, so use a network that you trust.";
    const exposesToNetwork = key === "server.bind" && value.trim() !== "";
    if (
      exposesToNetwork &&
      !(await requestConfirmation({ title: `Listen on ${value}?`, body, confirmLabel: "Listen" }))
    )
      return null;
    return sendCommand("config.set", { key, value: value.trim() }).finally(onSaved);
  }

  return (
    <PageSection title="Beyond this machine">
      <SettingRow
        label="Allowed hosts"
        hint="What other devices type to reach the board, between commas. Links in notifications use the first."
      >
        <InlineInput
          {...inputProps}
          label="Allowed hosts"
          placeholder="https://board.example.com"
          saved={settings["server.hosts"] ?? ""}
          onSave={(value) => saveSetting("server.hosts", value)}
        />
      </SettingRow>
      <SettingRow
        label="Listen on"
        hint={`For a private network, an address of this machine${address ? `, such as \`${address}\`` : ""}. A TLS proxy on this machine needs none.`}
      >
        <InlineInput
          {...inputProps}
          label="Listen on"
          placeholder="Loopback only"
          saved={settings["server.bind"] ?? ""}
          onSave={(value) => saveSetting("server.bind", value)}
        />
      </SettingRow>
      <ConnectionErrorRow text={phone.problem} />
    </PageSection>
  );
}

export function PhoneSettings() {
  const settings = useApi("config.show", {}).data;
  const query = useUncachedApi("phone.show", {});
  const [signIn, setSignIn] = useState<SignInLink | null>(null);
  return (
    <QueryBoundary query={query}>
      {(phone) => (
        <>
          {settings && (
            <RemoteAccessSection phone={phone} settings={settings} onSaved={() => query.refetch()} />
          )}
          <PageSection title="Sign in a device">
            {phone.origins.map((host) => (
              <SettingRow
                key={host}
                label={host}
                hint={
                  host.startsWith("https:")
                    ? "Once signed in, add it to the home screen from the browser's menu."
                    : "Not encrypted. Installing the app and browser notifications need HTTPS."
                }
              >
                <Button
                  icon={QrCode}
                  onPress={async () => setSignIn(await sendCommand("phone.link", { host }))}
                >
                  Show QR code
                </Button>
              </SettingRow>
            ))}
            {phone.origins.length === 0 && (
              <p className="px-4 py-3 text-faint">Allow a host first. Its QR code then appears here.</p>
            )}
          </PageSection>
          <BrowserSessions />
          {signIn && <SignInDialog signIn={signIn} onClose={() => setSignIn(null)} />}
        </>
      )}
    </QueryBoundary>
  );
}
