/**
 * Runs in the one browser tab that is elected leader, until `signal` aborts. It is called again if the tab is
 * re-elected.
 */
type LeaderCallback = (signal: AbortSignal) => Promise<void>;

const ELECTION_NAME = "missionctl.leader";

/**
 * Elects the tab that most recently became visible or focused. A claim is a timestamp plus a random tie-breaker, and
 * the greatest claim wins.
 */
function electLeaderByBroadcast(runAsLeader: LeaderCallback, signal: AbortSignal): void {
  const channel = new BroadcastChannel(ELECTION_NAME);
  let localClaim = "";
  let leaderController: AbortController | null = null;

  function claimLeadership(): void {
    localClaim = `${Date.now()} ${Math.random()}`;
    channel.postMessage(localClaim);
    if (leaderController) return;
    leaderController = new AbortController();
    void runAsLeader(leaderController.signal);
  }

  function resignLeadership(): void {
    leaderController?.abort();
    leaderController = null;
  }

  function leaveElection(): void {
    if (leaderController) channel.postMessage(null);
    resignLeadership();
  }

  channel.addEventListener(
    "message",
    ({ data }) => (data === null ? claimLeadership() : data > localClaim && resignLeadership()),
    {
      signal,
    },
  );
  document.addEventListener("visibilitychange", () => document.hidden || claimLeadership(), { signal });
  addEventListener("focus", claimLeadership, { signal });
  addEventListener("pagehide", leaveElection, { signal });
  signal.addEventListener("abort", leaveElection);
  claimLeadership();
}

export function joinLeaderElection(runAsLeader: LeaderCallback, signal: AbortSignal): void {
  // Web Locks are unavailable over plain HTTP on a remote host, and mobile browsers freeze a hidden tab that holds a
  // lock.
  if (!navigator.locks || matchMedia("(pointer: coarse)").matches)
    electLeaderByBroadcast(runAsLeader, signal);
  // The lock request rejects if `signal` aborts before this tab acquires the lock.
  else navigator.locks.request(ELECTION_NAME, { signal }, () => runAsLeader(signal)).catch(() => undefined);
}
