import { KeyRound } from "lucide-react";
import { useEffect } from "react";
import { useStore } from "zustand";
import { subscribeToChanges } from "../api/change-stream.ts";
import { sessionStore } from "../api/session.ts";
import { prefetchDeferredComponents } from "../ui/deferred-component.tsx";
import { EmptyState } from "../ui/layout/empty-state.tsx";
import { ConfirmationDialogHost } from "../ui/overlays/confirmation-dialog.tsx";
import { ToastHost } from "../ui/overlays/toast.tsx";
import { ErrorMessage } from "../ui/text/message-text.tsx";
import { OverlayHost } from "./overlays/overlay-host.tsx";
import { ScreenRouter } from "./screen-router.tsx";
import { NavigationSidebar } from "./shell/navigation-sidebar.tsx";
import { StatusBanners } from "./shell/status-banners.tsx";
import { TopBar } from "./shell/top-bar.tsx";
import { SignInLinkInput } from "./sign-in-link-input.tsx";

/** Delays prefetching so that it does not compete with the first screen for network and CPU. */
const PREFETCH_DELAY_MS = 600;

function AppShell() {
  useEffect(subscribeToChanges, []);
  useEffect(() => {
    const timer = setTimeout(prefetchDeferredComponents, PREFETCH_DELAY_MS);
    return () => clearTimeout(timer);
  }, []);
  return (
    <div className="flex h-dvh max-md:flex-col-reverse">
      <NavigationSidebar />
      <div className="flex min-h-0 min-w-0 flex-1 flex-col overflow-clip bg-canvas md:my-2 md:mr-2 md:rounded-xl md:border md:shadow-card">
        <TopBar />
        <StatusBanners />
        <ScreenRouter />
      </div>
      <OverlayHost />
      <ConfirmationDialogHost />
      <ToastHost />
    </div>
  );
}

function SignedOutPage({ signInError }: { signInError: string | null }) {
  return (
    <main className="flex h-dvh">
      <h1 className="sr-only">Mission Control</h1>
      <EmptyState
        icon={KeyRound}
        title="This browser is not signed in"
        text="Run `missionctl open` in a terminal. It opens the board with a link that signs you in."
      >
        <div className="grid gap-3">
          <ErrorMessage text={signInError} />
          <SignInLinkInput />
        </div>
      </EmptyState>
    </main>
  );
}

export function App() {
  const { token, signInError } = useStore(sessionStore);
  return token ? <AppShell key={token} /> : <SignedOutPage signInError={signInError} />;
}
