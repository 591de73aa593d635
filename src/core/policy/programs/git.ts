import { createUnknownFinding, formatExcerpt, REVERSIBLE_WRITE_FINDING } from "../findings.ts";
import { createProgramAnalyser, createReaderAnalyser, createSearchAnalyser } from "./analyser-factories.ts";
import {
  analyseSafeProgram,
  analyseUnknownProgram,
  createAccessEffects,
  createAskAnalyser,
  createConditionalAnalyser,
  createSubcommandAnalyser,
  createUnknownArgumentFinding,
  type ProgramAnalyser,
  type ProgramEffect,
  type ProgramTable,
} from "./effect.ts";
import { hasOption, parseOptions } from "./options.ts";
import { createTransferAnalyser } from "./writers.ts";

const analyseDiscard = createAskAnalyser("It throws away work that git cannot bring back", "writes");
const analyseSharedStateChange = createAskAnalyser(
  "It changes what the repository shares with other tasks",
  "writes",
);
const analyseRemoteAccess = createAskAnalyser("It contacts a remote");
const analyseBranchChange = createAskAnalyser("It may leave the task's own branch", "writes");

/** Returns an analyser for a subcommand that changes the index or the task's branch. Operands are commits or paths. */
function createTaskBranchAnalyser(options: string, maxOperands = Number.POSITIVE_INFINITY): ProgramAnalyser {
  return (call) => {
    const { operands, effects } = parseOptions(call, { options, anyNames: call.name === "git add" });
    const paths = operands.filter((operand) => operand.kind !== "revision");
    const hasTooManyOperands =
      operands.length > maxOperands || (operands.some(({ kind }) => kind === "glob") && maxOperands === 1);
    return [
      REVERSIBLE_WRITE_FINDING,
      ...effects,
      ...createAccessEffects("read", paths),
      ...(hasTooManyOperands ? analyseBranchChange(call) : []),
    ];
  };
}

/**
 * Analyses a subcommand that overwrites or removes its operands. Git expands `*` and `:/` itself, so the files that
 * such an operand matches are unknown.
 */
const analysePathReplacement: ProgramAnalyser = (call) =>
  call.args.flatMap((target): ProgramEffect[] => {
    const isPattern = target.kind !== "literal" || /^:|[*?\\]|^[^/]*\[/.test(target.text);
    return isPattern || target.text === "." ? analyseDiscard(call) : [{ access: "replace", target }];
  });

function createRestoreAnalyser(options: string, indexOnlyOptions: string): ProgramAnalyser {
  return (call) => {
    const parsed = parseOptions(call, { options });
    const keepsFiles = hasOption(parsed, indexOnlyOptions) && !hasOption(parsed, "-W --worktree");
    const files = keepsFiles
      ? createAccessEffects("read", parsed.operands)
      : analysePathReplacement({ ...call, args: parsed.operands });
    return [REVERSIBLE_WRITE_FINDING, ...parsed.effects, ...files];
  };
}

const analyseSwitch: ProgramAnalyser = (call) => {
  const [target, ...others] = call.args;
  const isTaskBranchTarget = target?.kind === "literal" && target.text === call.branch && others.length === 0;
  return isTaskBranchTarget ? [REVERSIBLE_WRITE_FINDING] : analyseBranchChange(call);
};

const analyseCheckout: ProgramAnalyser = (call) => {
  const parsed = parseOptions(call, { options: "-q --ours --theirs" });
  const separator = parsed.options.find(({ name }) => name === "--");
  const operandsAfterSeparator = separator ? parsed.operands.slice(separator.position) : [];
  const paths = hasOption(parsed, "--ours --theirs") ? parsed.operands : operandsAfterSeparator;
  if (paths.length === 0) return analyseSwitch(call);
  return [REVERSIBLE_WRITE_FINDING, ...parsed.effects, ...analysePathReplacement({ ...call, args: paths })];
};

/** `git branch` and `git tag` create the ref that an operand names, unless a list option is present. */
function createRefListAnalyser(options: string): ProgramAnalyser {
  return (call) => {
    const filters =
      "-l --list --contains= --merged? --no-merged? --points-at= --sort= --format= --no-color --color?";
    const parsed = parseOptions(call, { options: `${options} ${filters}` });
    const createsRef = parsed.operands.length > 0 && !hasOption(parsed, "-l --list --merged --no-merged");
    return [...parsed.effects, ...(createsRef ? analyseSharedStateChange(call) : analyseSafeProgram(call))];
  };
}

function createOptionOverride(
  option: string,
  override: ProgramAnalyser,
  fallback: ProgramAnalyser,
): ProgramAnalyser {
  return (call) =>
    call.args.some(({ text }) => option.split(" ").includes(text)) ? override(call) : fallback(call);
}

const analyseHistoryQuery = createReaderAnalyser(
  "-O --output --ext-diff --show-signature --help --alternate-refs",
  { anyNames: false },
);
const SEQUENCER_OPTIONS = "--continue --abort --skip --quit";

const COMMIT_OPTIONS = `-aqsv -mCc= -F< --message= --file< --all --amend --no-edit --allow-empty --quiet --signoff --author=
  --date= --fixup= --squash= --reset-author --no-gpg-sign --only`;

const GREP_OPTIONS = `-# -niIlLwvcEFPhHoqpW -eABCm= --cached --untracked --line-number --ignore-case --name-only --count
  --files-with-matches --fixed-strings --extended-regexp --heading --break --and --or --not --color? --no-color`;

const SUBCOMMANDS: ProgramTable = {
  "status log show diff shortlog whatchanged rev-list diff-tree diff-index diff-files range-diff":
    analyseHistoryQuery,
  "rev-parse merge-base describe name-rev show-ref for-each-ref ls-tree cat-file cherry": analyseHistoryQuery,
  "check-ignore check-attr count-objects version --version": analyseHistoryQuery,
  "ls-files": createReaderAnalyser("-X --exclude-from --help"),
  "blame annotate": createProgramAnalyser("-wMCelsp -L= --porcelain --line-porcelain --date=", ["read"]),
  grep: createSearchAnalyser(GREP_OPTIONS, "-e"),
  branch: createRefListAnalyser("-arv --all --remotes --verbose --show-current"),
  tag: createRefListAnalyser("-n?"),
  reflog: createConditionalAnalyser(
    /^(show\b|-|HEAD\b|$)(?!.*\b(expire|delete|drop|write)\b)/,
    analyseHistoryQuery,
    analyseSharedStateChange,
  ),
  remote: createConditionalAnalyser(
    /^(-v|--verbose|get-url \w+|)$/,
    analyseSafeProgram,
    createSubcommandAnalyser({ show: analyseRemoteAccess }, analyseSharedStateChange),
  ),
  stash: createSubcommandAnalyser(
    { "list show": analyseHistoryQuery, "create apply": createTaskBranchAnalyser("-q --index") },
    analyseSharedStateChange,
  ),
  worktree: createConditionalAnalyser(/^list( --porcelain)?$/, analyseSafeProgram, analyseSharedStateChange),
  submodule: createConditionalAnalyser(
    /^status$/,
    analyseSafeProgram,
    createAskAnalyser("It fetches or changes other repositories"),
  ),
  "symbolic-ref": createConditionalAnalyser(
    /^(--short |-q )*(HEAD|refs\/remotes\/\w+\/HEAD)$/,
    analyseSafeProgram,
    analyseBranchChange,
  ),
  config: createConditionalAnalyser(
    /^(--get |get )?(user\.(name|email)|core\.\w+|remote\.\w+\.url)$/,
    analyseSafeProgram,
    createConditionalAnalyser(
      /^(--\w+ )*((-l|--list|--get\S*|list|get)\b|\w+\.\S+$)/,
      createAskAnalyser("It reads settings that may hold secrets", "reads"),
      analyseSharedStateChange,
    ),
  ),

  add: createTaskBranchAnalyser(
    "-AuvnNf --all --update --verbose --dry-run --intent-to-add --force --renormalize",
  ),
  commit: createOptionOverride(
    "--no-verify -n",
    createAskAnalyser("It skips the project's commit hooks", "writes"),
    createTaskBranchAnalyser(COMMIT_OPTIONS),
  ),
  reset: createOptionOverride(
    "--hard",
    analyseDiscard,
    createTaskBranchAnalyser("-q --soft --mixed --quiet"),
  ),
  merge: createTaskBranchAnalyser(
    `-q -mX= --no-ff --ff --ff-only --no-edit --no-commit --squash ${SEQUENCER_OPTIONS}`,
  ),
  // With a second operand, `git rebase` switches to that branch and rewrites it.
  rebase: createTaskBranchAnalyser(`-q -X= --onto= --autosquash ${SEQUENCER_OPTIONS}`, 1),
  "cherry-pick revert": createTaskBranchAnalyser(`-nx -mX= --no-edit --no-commit ${SEQUENCER_OPTIONS}`),
  restore: createRestoreAnalyser("-SWq -s= --staged --worktree --source= --ours --theirs", "-S --staged"),
  rm: createRestoreAnalyser("-rfq --cached --force --quiet --ignore-unmatch", "--cached"),
  mv: createTransferAnalyser("-fkv", "replace"),
  checkout: analyseCheckout,
  switch: analyseSwitch,

  clean: createConditionalAnalyser(
    /^(-[dxX]*n[dxX]*|--dry-run)( -[dxX]+)?$/,
    analyseSafeProgram,
    analyseDiscard,
  ),
  push: createAskAnalyser("It pushes to a remote", "writes"),
  "pull clone": createAskAnalyser("It brings in code from the network", "writes"),
  "fetch ls-remote": analyseRemoteAccess,
  "apply am": createOptionOverride(
    "--check --stat",
    analyseUnknownProgram,
    createAskAnalyser("It changes the files that a patch names", "writes"),
  ),
  "init gc prune repack update-ref update-index filter-branch replace notes": analyseSharedStateChange,
};

const SAFE_SETTING_PATTERN =
  /^(core\.pager=cat|core\.editor=true|color\.\w+=\w+|core\.quotepath=\w+|user\.(name|email)=.*)$/i;
const analyseSubcommand = createSubcommandAnalyser(SUBCOMMANDS, analyseUnknownProgram);

export const analyseGit: ProgramAnalyser = (call) => {
  const [first, second] = call.args;
  const analyseRemainingArgs = (count: number) => analyseGit({ ...call, args: call.args.slice(count) });
  if (first?.kind !== "literal") return analyseSubcommand(call);
  if (/^(--no-pager|-P|--no-optional-locks)$/.test(first.text)) return analyseRemainingArgs(1);
  if (first.text === "-C" && second) return [{ within: second, effects: analyseRemainingArgs(2) }];
  if (first.text === "-c" && second) {
    if (second.kind === "literal" && SAFE_SETTING_PATTERN.test(second.text)) return analyseRemainingArgs(2);
    return [
      createUnknownFinding(`It gives git a setting that can run programs (${formatExcerpt(second.text)}).`),
      ...analyseRemainingArgs(2),
    ];
  }
  if (/^--(git-dir|work-tree)/.test(first.text))
    return [createUnknownFinding("It points git at another repository.")];
  return first.text.startsWith("-") && first.text !== "--version"
    ? [createUnknownArgumentFinding(call, first)]
    : analyseSubcommand(call);
};
