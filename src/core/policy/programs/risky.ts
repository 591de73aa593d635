import {
  analyseSafeProgram,
  createAccessEffects,
  createAskAnalyser,
  createConditionalAnalyser,
  createSubcommandAnalyser,
  type ProgramAnalyser,
  type ProgramTable,
} from "./effect.ts";

// An unlisted program already requires approval. These entries provide a more specific reason, and identify the
// commands that plan mode must deny as writes.

const analyseCodeExecution = createAskAnalyser("It runs code that you have not listed as a check or allowed");
const analysePackageInstall = createAskAnalyser(
  "It changes installed packages, which can run their code",
  "writes",
);
const analysePackagePublish = createAskAnalyser("It publishes a package", "writes");
const analyseNetworkAccess = createAskAnalyser("It sends data to the network");

/**
 * Extends `program` to report the path after each of `options` as a write, so that the ask can offer a sandbox grant
 * for the path.
 */
function withOutputOptions(options: string, program: ProgramAnalyser): ProgramAnalyser {
  return (call) => {
    const followsOutputOption = (index: number) =>
      options.split(" ").includes(call.args[index - 1]?.text ?? "");
    const targets = call.args.filter(({ text }, index) => followsOutputOption(index) && text !== "-");
    return [...program(call), ...createAccessEffects("write", targets)];
  };
}

/**
 * Returns an analyser that requires approval, and reports a write if an argument matches `mutationPattern`. Plan mode
 * denies writes at every level.
 */
function createRemoteChangeAnalyser(mutationPattern: RegExp, reason: string): ProgramAnalyser {
  return (call) =>
    createAskAnalyser(
      reason,
      call.args.some(({ text }) => mutationPattern.test(text)) ? "writes" : "unknown",
    )(call);
}

const REQUEST_BODY_OPTION_PATTERN = /^(-[a-zA-Z]*[XdFT]|--(request|data|form|json|upload|post|method))/;
const MUTATING_ARGUMENT_PATTERN =
  /^(-[XfF]|--(method|field)|(create|delete|destroy|remove|rm|merge|close|edit|comment|apply|deploy|publish|push|up|upgrade|install|run|rerun|put|sync|cp|scale)\b)/;

const analysePackageManager = createSubcommandAnalyser(
  {
    "install i ci add remove rm uninstall update upgrade link sync get": analysePackageInstall,
    "publish unpublish deprecate push upload": analysePackagePublish,
    "view info search audit outdated login": analyseNetworkAccess,
  },
  analyseCodeExecution,
);

export const RISKY_PROGRAMS: ProgramTable = {
  node: createConditionalAnalyser(/^(-v|--version)$/, analyseSafeProgram, analyseCodeExecution),
  "python python3 ruby perl php java gcc clang make": createConditionalAnalyser(
    /^--version$/,
    analyseSafeProgram,
    analyseCodeExecution,
  ),
  npm: createConditionalAnalyser(/^(-v|--version)$/, analyseSafeProgram, analysePackageManager),
  // Even `--version` can execute a program that the project configures for these tools.
  "pnpm yarn bun pip pip3 uv poetry cargo go gem bundle composer": analysePackageManager,
  "apt apt-get brew dnf yum apk pacman": createSubcommandAnalyser(
    { "install remove purge upgrade add": analysePackageInstall },
    analyseNetworkAccess,
  ),
  "npx bunx uvx deno tsx tsc jest vitest pytest eslint prettier biome ruff mypy mvn gradle dotnet just":
    analyseCodeExecution,
  "eval source . exec trap alias": createAskAnalyser("It runs text as shell code"),
  curl: withOutputOptions(
    "-o --output",
    createRemoteChangeAnalyser(REQUEST_BODY_OPTION_PATTERN, "It sends data to the network"),
  ),
  wget: withOutputOptions("-O -P", analyseNetworkAccess),
  "ssh scp sftp rsync nc ncat netcat socat telnet ftp ping dig nslookup http mail sendmail":
    analyseNetworkAccess,
  "gh glab": createRemoteChangeAnalyser(MUTATING_ARGUMENT_PATTERN, "It acts on the code host in your name"),
  "docker podman docker-compose": createAskAnalyser(
    "It controls containers, which reach outside the worktree",
  ),
  "kubectl helm terraform pulumi ansible ansible-playbook aws gcloud az vercel netlify fly flyctl wrangler heroku":
    createRemoteChangeAnalyser(MUTATING_ARGUMENT_PATTERN, "It can deploy or change live infrastructure"),
  "psql mysql sqlite3 redis-cli mongosh": createAskAnalyser("It works on a database"),
  "kill pkill killall": createAskAnalyser("It stops other processes"),
  "ps top pgrep lsof ss netstat": createAskAnalyser("It looks at other processes on this machine", "reads"),
  printenv: createAskAnalyser("It prints the environment, which may hold secrets", "reads"),
  "systemctl service launchctl crontab shutdown reboot mount umount":
    createAskAnalyser("It manages this machine"),
  "dd shred mkfs chown chgrp install mktemp": createAskAnalyser(
    "It changes files in a way that is not followed",
    "writes",
  ),
  "patch apply_patch": createAskAnalyser("It changes the files that a patch names", "writes"),
  "tar unzip zip gzip gunzip": withOutputOptions(
    "-C",
    createAskAnalyser("It packs or unpacks files that cannot be seen here"),
  ),
};
