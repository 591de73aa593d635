/**
 * The sandbox restrictions other than writes outside the worktree, and the messages that explain them to the agent and
 * the user.
 */

const GIT_REMOTE_COMMANDS = ["git fetch", "git pull", "git clone", "git push", "git ls-remote"];
const INFRASTRUCTURE_PROGRAMS = ["terraform", "pulumi"];

/**
 * Maps credential paths, relative to the user's home directory, to the programs that need them. `.npmrc` and `.netrc`
 * are omitted, because package installation needs them.
 */
export const CREDENTIAL_PATHS: Record<string, string[]> = {
  ".ssh": ["ssh", "scp", "sftp", "rsync", "ansible", "ansible-playbook", ...GIT_REMOTE_COMMANDS],
  ".git-credentials": GIT_REMOTE_COMMANDS,
  ".config/git/credentials": GIT_REMOTE_COMMANDS,
  ".config/gh": ["gh", ...GIT_REMOTE_COMMANDS],
  ".config/glab-cli": ["glab"],
  ".aws": ["aws", ...INFRASTRUCTURE_PROGRAMS],
  ".azure": ["az", ...INFRASTRUCTURE_PROGRAMS],
  ".config/gcloud": ["gcloud", ...INFRASTRUCTURE_PROGRAMS],
  ".kube": ["kubectl", "helm"],
  ".docker": ["docker"],
  ".pgpass": ["psql"],
  ".gnupg": [],
  ".password-store": [],
  ".local/share/keyrings": [],
  // A browser profile stores the token that authenticates the user to the board.
  ".mozilla": [],
  ".config/mozilla": [],
  ".config/google-chrome": [],
  ".config/chromium": [],
  ".config/BraveSoftware": [],
  ".config/microsoft-edge": [],
  ".config/vivaldi": [],
  ".config/opera": [],
  ".var/app": [],
  "snap/firefox": [],
  "snap/chromium": [],
};

const STASH_WARNING =
  "In the sandbox git cannot store a stash, which all worktrees share, so that will fail.";
const FETCH_WARNING =
  "In the sandbox a fetch cannot move `origin/…` or tags, so it fails unless it has `--refmap= --no-tags`.";
const REFS_WARNING = "In the sandbox git cannot change the project's other branches, tags or settings.";

/**
 * Warnings for git commands that write state shared by all worktrees. No approval grants write access to that state.
 */
export const SANDBOX_GIT_WARNINGS: Record<string, string> = {
  "git stash": STASH_WARNING,
  "git fetch": FETCH_WARNING,
  "git pull": FETCH_WARNING,
  "git branch": REFS_WARNING,
  "git tag": REFS_WARNING,
  "git worktree": REFS_WARNING,
};

export const SANDBOX_PROMPT = `## The sandbox

Outside your working folder and /tmp, files are read-only and the person's sign-ins are hidden, unless they approve a command that needs them. Their environment variables are withheld too, unless the project lists them in \`variables\`. Git cannot write the stash, tags, settings or other branches, so:

- Instead of \`git stash\`, run \`git stash create\`, note the commit that it prints, and \`git restore\` the files. \`git stash apply COMMIT\` brings them back.
- Instead of \`git fetch\` or \`git pull\`, run \`git fetch --refmap= --no-tags REMOTE BRANCH\` and use \`FETCH_HEAD\`.`;
