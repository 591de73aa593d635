import { SAFE_READ_FINDING } from "../findings.ts";
import { createProgramAnalyser, createReaderAnalyser, createSearchAnalyser } from "./analyser-factories.ts";
import {
  analyseSafeProgram,
  analyseUnknownProgram,
  createConditionalAnalyser,
  createUnknownArgumentFinding,
  type ProgramAnalyser,
  type ProgramTable,
} from "./effect.ts";
import { parseOptions } from "./options.ts";

// Options that follow symlinks during directory traversal (`grep -R`, `rg -L`) are deliberately omitted.
const GREP_OPTIONS = `-# -EFGPiyvwxcLloqsbHhnTZzaIrU -emABCdD= -f< --regexp= --file< --include= --exclude= --exclude-dir=
  --max-count= --context= --after-context= --before-context= --binary-files= --color? --colour? --recursive
  --line-number --ignore-case --invert-match --word-regexp --count --quiet --only-matching --fixed-strings
  --extended-regexp --perl-regexp --files-with-matches --files-without-match --no-filename --with-filename
  --line-buffered --null --text --no-messages`;

const RIPGREP_OPTIONS = `-iSsFwxvnNHIlcoqUPuap0. -egtTmABCMdrj= -f< --regexp= --file< --glob= --iglob= --type= --type-not=
  --max-count= --context= --after-context= --before-context= --max-columns= --max-depth= --max-filesize=
  --replace= --color= --sort= --files --hidden --no-ignore --no-ignore-vcs --line-number --no-line-number
  --ignore-case --smart-case --case-sensitive --fixed-strings --word-regexp --invert-match --count
  --count-matches --files-with-matches --files-without-match --only-matching --multiline --multiline-dotall
  --pcre2 --json --heading --no-heading --no-filename --with-filename --no-messages --column --vimgrep --stats
  --trim --quiet --null --text --type-list --version`;

const analyseDate: ProgramAnalyser = (call) => {
  const { operands, effects } = parseOptions(call, { options: "-uR -I? -d= --utc --iso-8601? --date=" });
  // An operand that is not a format string sets the system clock.
  const times = operands.filter((operand) => !operand.stem.startsWith("+"));
  return [SAFE_READ_FINDING, ...effects, ...times.map((time) => createUnknownArgumentFinding(call, time))];
};

/** Programs that only read files or print output. */
export const READ_ONLY_PROGRAMS: ProgramTable = {
  "echo true false : pwd sleep seq basename dirname tr  expr": analyseSafeProgram,
  "whoami id uname nproc  uptime which type": analyseSafeProgram,
  "cat tac head tail nl rev od  stat readlink cmp comm paste join fold expand column": createReaderAnalyser(),
  realpath: createReaderAnalyser("--relative-to --relative-base"),
  ls: createReaderAnalyser("-L --dereference"),
  wc: createReaderAnalyser("--files0-from"),
  du: createReaderAnalyser("-LX --dereference --files0-from --exclude-from"),
  df: createReaderAnalyser(),
  diff: createReaderAnalyser("-lX --paginate --from-file --to-file --exclude-from"),
  "md5sum sha1sum sha256sum sha512sum shasum cksum": createReaderAnalyser("-c --check", { anyNames: false }),
  hexdump: createProgramAnalyser("-Cbcdovx -ns=", ["read"]),
  // `xxd` does not follow getopt conventions, and writes to its second operand.
  xxd: createConditionalAnalyser(
    /^((-[lscg] ?\d+|-[pbiu])( |$))*([^-\s]\S*)?$/,
    createReaderAnalyser(),
    analyseUnknownProgram,
  ),
  base64: createProgramAnalyser("-d -w= --decode", ["read"]),
  file: createProgramAnalyser("-bi --brief --mime --mime-type --mime-encoding", ["read"]),
  tree: createReaderAnalyser("-olR --fromfile --fromtabfile --infofile --gitfile --hintro --houtro", {
    anyNames: false,
  }),
  cut: createProgramAnalyser("-sz -bcdf= --delimiter= --fields= --characters= --complement", ["read"], {
    anyNames: true,
  }),
  sort: createProgramAnalyser(
    "-bdfghinMrRsuVzc -kt= -o> --output> --key= --reverse --unique --numeric-sort",
    ["read"],
  ),
  uniq: createProgramAnalyser("-cdiuz -fsw= --count", ["read", "write"]),
  "grep egrep fgrep": createSearchAnalyser(GREP_OPTIONS, "-e -f --regexp --file", { anyNames: true }),
  rg: createSearchAnalyser(RIPGREP_OPTIONS, "-e -f --regexp --file --files"),
  "fd fdfind": createSearchAnalyser(
    "-HIisgFap0u -etdE= --hidden --no-ignore --glob --type= --extension= --exclude= --max-depth=",
    "",
  ),
  date: analyseDate,
  hostname: createConditionalAnalyser(/^$/, analyseSafeProgram, analyseUnknownProgram),
};
