/** Top-level commands and their summaries, by help heading. Null keeps the command's existing description. */
export const HELP_SECTIONS: Record<string, Record<string, string | null>> = {
  Work: {
    run: null,
    task: "Create, run and review tasks",
    ask: "See and answer what needs you",
    inbox: "See what needs you and what has happened",
    board: "See the board",
    search: null,
    mission: "Plan and dispatch work that takes many tasks",
    schedule: "Make tasks or run commands on a cadence",
    brief: "See what a brief would set going",
    compare: "Give one brief to several agents, and keep one",
    terminal: "Take over a task's worktree",
  },
  Review: {
    preview: "Serve a task's work with the project's dev command",
    merge: "See or stop a task's merge",
    pull: "Open and follow a task's pull request",
    awareness: "See what may soon need you",
    activity: "See what happened across all tasks",
  },
  Agents: {
    agent: "Manage agents",
    team: "Manage teams: a lead and its members",
    connector: "Give an agent MCP servers",
    heartbeat: "See and trigger agents' check-ins",
    checklist: "Manage what an agent's heartbeat looks after",
    mention: "See and dismiss mentions of agents",
    planner: "Turn a project's goals into tasks",
  },
  Learning: {
    learning: "Manage what agents have learned from your reviews",
    knowledge: "Manage the notes that agents draw on",
    failure: "See what fails, and how often",
    eval: "Keep failures as cases to test against",
    experiment: "Test whether a learning helps",
  },
  "Set-up": {
    project: "Manage the repositories and folders that agents work in",
    environment: "Manage variables, secrets and set-up for worktrees",
    config: "See and change settings",
    completion: null,
  },
  "Other tools": {
    ...{ import: null, export: null, mcp: null, token: null },
    github: "Connect GitHub",
    slack: "Connect the Slack app",
    notify: "Be told when something needs you",
    phone: "Reach the board from other devices",
    browser: "See which browsers and phones are signed in, and sign one out",
  },
  Server: {
    ...{ serve: null, demo: null, open: null, status: null, stop: null, pause: null, resume: null },
    ...{ spend: null, doctor: null, worker: null },
    problem: "See which files of the record could not be read",
  },
};

/** The subcommands of `task`, by help heading. An unlisted subcommand appears under the last heading. */
export const TASK_HELP_SECTIONS: Record<string, string[]> = {
  Everyday: ["add", "list", "show", "edit", "start", "stop", "wait", "log", "chat", "say"],
  Review: ["diff", "file", "open", "accept", "return", "score", "verify", "advise", "advice"],
  Branch: ["merge", "update", "resolve", "commit", "push", "turns", "rewind"],
  Steer: ["retry", "pause", "resume", "handover", "post", "attach", "detach", "move", "repeat"],
  "Close and reopen": ["cancel", "reopen", "archive", "unarchive", "delete"],
  "Look closer": ["timeline", "runs", "children", "learnings", "similar", "attachment"],
};

/** CLI summaries that replace operation summaries written for the JSON API. */
export const SUMMARY_OVERRIDES: Record<string, string> = {
  "task edit": `Change a task's fields; a list replaces the old list, and "" clears a field`,
  "task log": "Read the end of a task's chat, or follow it",
};
