import { createUnknownFinding, SAFE_READ_FINDING } from "../findings.ts";
import { getLiteralTexts } from "../shell-value.ts";
import {
  createAccessEffects,
  createUnknownArgumentFinding,
  type ProgramAnalyser,
  type ProgramTable,
} from "./effect.ts";
import { getOptionValues, hasOption, type OptionSyntax, parseOptions } from "./options.ts";

/**
 * Returns regex source that matches a sed regular expression up to `delimiter`. A `delimiter` inside brackets is
 * rejected, because sed implementations disagree on its meaning.
 */
function buildSedRegexSource(delimiter: string): string {
  const bracket = String.raw`\[(?:\^|(?!\^))(?:\]|(?!\]))(?:\[:[a-z]+:\]|[^\][\n${delimiter}])*\]`;
  return String.raw`(?:\\.|${bracket}|[^\\[\n${delimiter}])*[${delimiter}]`;
}

function buildSedSubstitutionSource(delimiter: string): string {
  const replacement = String.raw`(?:\\[^]|[^\\\n${delimiter}])*[${delimiter}]`;
  return `s[${delimiter}]${buildSedRegexSource(delimiter)}${replacement}[gpiImM0-9]*`;
}

const SED_ADDRESS_SOURCE = String.raw`(?:[+~]?\d+(?:~\d+)?|\$|/${buildSedRegexSource("/")}I?)`;
const SED_ACTIONS_SOURCE = [
  ...[..."/|#,@!%~"].map(buildSedSubstitutionSource),
  String.raw`[pdDPnNgGhHxlz=]|[qQ]\d*`,
  String.raw`[aic](?! *\\\\)(?:\\[^]|[^\\\n])*`,
].join("|");

/** Matches one sed command that neither opens a file (`r`, `w`) nor executes a program (`e`). */
const SAFE_SED_COMMAND_PATTERN = new RegExp(
  String.raw`[\s;}]+|(?:${SED_ADDRESS_SOURCE}(?:, ?${SED_ADDRESS_SOURCE})?)? ?!? ?(?:\{|(?:${SED_ACTIONS_SOURCE})(?= *(?:[;}\n]|$)))`,
  "gy",
);

const SED_OPTIONS = "-nErsuz -e= -i? --expression= --in-place? --quiet --silent --regexp-extended";

const analyseSed: ProgramAnalyser = (call) => {
  // On macOS, the empty argument in `-i ''` means "no backup".
  const args = call.args.filter(({ text }, index) => text !== "" || call.args[index - 1]?.text !== "-i");
  const parsed = parseOptions({ ...call, args }, { options: SED_OPTIONS });
  const files = [...parsed.operands];
  const scripts = hasOption(parsed, "-e --expression")
    ? getOptionValues(parsed, "-e --expression")
    : files.splice(0, 1);
  const script = getLiteralTexts(scripts)?.join("\n");
  const unknownBackupSuffixes = getOptionValues(parsed, "-i --in-place").filter(
    ({ text }) => !/^(\.bak|\.orig|\.tmp|~)$/.test(text),
  );
  // After an operand, GNU sed parses `-e` as a script option and BSD sed as a file name.
  const isAmbiguous = parsed.options.some(({ name, position }) => position > 0 && /^--?e/.test(name));
  return [
    !isAmbiguous && script?.replace(SAFE_SED_COMMAND_PATTERN, "") === ""
      ? SAFE_READ_FINDING
      : {
          ...createUnknownFinding("Its sed script may open files or run commands."),
          unanalysedArgument: script ?? "",
        },
    ...parsed.effects,
    ...unknownBackupSuffixes.map((suffix) => createUnknownArgumentFinding(call, suffix)),
    ...createAccessEffects(hasOption(parsed, "-i --in-place") ? "replace" : "read", files),
  ];
};

/**
 * Returns an analyser for a program whose first operand is code. The code is safe unless `hasExternalAccess` returns
 * true.
 */
function createInterpreterAnalyser(
  syntax: OptionSyntax,
  hasExternalAccess: (code: string) => boolean,
): ProgramAnalyser {
  return (call) => {
    const { operands, effects } = parseOptions(call, syntax);
    const [code, ...files] = operands;
    const isSafe = !code || (code.kind === "literal" && !hasExternalAccess(code.text));
    const concern = `Its ${call.name} program may open files, run commands or read the environment.`;
    return [
      isSafe ? SAFE_READ_FINDING : { ...createUnknownFinding(concern), unanalysedArgument: code.text },
      ...effects,
      ...createAccessEffects("read", files),
    ];
  };
}

function hasAwkExternalAccess(code: string): boolean {
  // `>` and `|` are redirections only after a `print`. Before the first `print` they are operators.
  const codeFromFirstPrint = code.includes("print") ? code.slice(code.indexOf("print")) : "";
  return (
    /system|getline|extension|ARG[CV]|ENVIRON|SYMTAB|@|\\\n/.test(code) || /[>|]/.test(codeFromFirstPrint)
  );
}

const JQ_OPTIONS = `-rcesSnjaMCR --raw-output --compact-output --slurp --sort-keys --null-input --exit-status --tab
  --indent= --arg== --argjson==`;

/** Programs that take an inline script, which must also be analysed. */
export const TEXT_PROCESSORS: ProgramTable = {
  sed: analyseSed,
  "awk gawk mawk": createInterpreterAnalyser({ options: "-Fv=", optionsFirst: true }, hasAwkExternalAccess),
  jq: createInterpreterAnalyser({ options: JQ_OPTIONS }, (code) =>
    /(?<![.\w])(env|ENV|import|include|modulemeta)\b/.test(code),
  ),
};
