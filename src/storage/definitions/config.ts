import { existsSync } from "node:fs";
import { type Document, isMap, isScalar, parseDocument } from "yaml";
import type { FileProblem } from "../../contract/views/server.ts";
import type { EventBus, Topic } from "../../core/async/event-bus.ts";
import { DomainError, getErrorMessage } from "../../core/errors/domain-error.ts";
import { formatZodIssue } from "../../core/errors/zod-issue.ts";
import { type SettingKey, type Settings, settingsSchema } from "../../core/settings/settings.ts";
import { FileError, getFileVersion, readTextFile, writeFile } from "../files/disk.ts";
import type { Home } from "../files/home.ts";
import { editPreservingLineEndings, normalizeLineEndings } from "../formats/line-endings.ts";
import * as values from "../formats/value-readers.ts";
import {
  findKeyLine,
  isMapping,
  normalizeKey,
  readYaml,
  YAML_WRITE_OPTIONS,
  type YamlMapping,
} from "../formats/yaml.ts";
import { toFileProblem } from "./definition-directory.ts";

/** Format version of the store's files. Increment only together with a migration. */
const FORMAT_VERSION = 1;

const DEFAULT_SETTINGS = settingsSchema.parse({});
const SETTING_KEYS = Object.keys(DEFAULT_SETTINGS).filter((key) => key !== "prices") as SettingKey[];
const INITIAL_FILE_CONTENT = `# Mission Control's settings. \`missionctl config show\` lists them all.\nformat: ${FORMAT_VERSION}\n`;

/** Returns the setting that matches `rawKey`, ignoring case, spaces, underscores and hyphens. */
export function findSettingKey(rawKey: string): SettingKey | undefined {
  return SETTING_KEYS.find((candidate) => normalizeKey(candidate) === normalizeKey(rawKey));
}

function resolveSettingKey(rawKey: string): SettingKey {
  const key = findSettingKey(rawKey);
  if (!key)
    throw new Error(`there is no such setting. The settings are ${SETTING_KEYS.join(", ")} and prices.NAME.`);
  return key;
}

function readSetting(key: SettingKey, raw: unknown): Settings[SettingKey] {
  const defaultValue = DEFAULT_SETTINGS[key];
  if (raw === null || raw === "") return defaultValue;
  if (key.startsWith("budget."))
    return /^(off|none)$/i.test(values.readString(raw)) ? null : values.readAmount(raw);
  const readValue =
    { number: values.readCount, boolean: values.readBoolean }[typeof defaultValue as string] ??
    values.readString;
  const result = settingsSchema.shape[key].safeParse(readValue(raw), { error: formatZodIssue });
  if (!result.success) throw new Error(`${result.error.issues[0]?.message}.`);
  return result.data;
}

/** Returns NAME for a `prices.NAME` key, or undefined for any other key. A model name may itself contain dots. */
function parsePriceKey(rawKey: string): string | undefined {
  return /^prices\.(.+)$/i.exec(rawKey)?.[1];
}

function readPrice(raw: unknown): number {
  return Number(raw) === 0 ? 0 : values.readAmount(raw);
}

/** Flattens `root` into pairs of key path and value. Settings are nested at most two levels deep. */
function flattenSettings(root: YamlMapping): [string[], unknown][] {
  return Object.entries(root).flatMap(([group, value]): [string[], unknown][] => {
    if (isMapping(value))
      return Object.entries(value).map(([key, nestedValue]) => [[group, key], nestedValue]);
    return value === null ? [] : [[[group], value]];
  });
}

/** Returns the path of `key` as already spelled in `document`, or the canonical path if the key is absent. */
function findKeyPath(document: Document, key: SettingKey): string[] {
  const findSpelling = (node: unknown, name: string) =>
    (isMap(node) ? node.items : [])
      .map((pair) => String(pair.key))
      .find((existingKey) => normalizeKey(existingKey) === normalizeKey(name));
  const dottedKey = findSpelling(document.contents, key);
  const [groupName = key, leafName] = key.split(".");
  if (dottedKey || !leafName) return [dottedKey ?? key];
  const group = findSpelling(document.contents, groupName) ?? groupName;
  if (isScalar(document.get(group, true))) document.delete(group);
  return [group, findSpelling(document.get(group), leafName) ?? leafName];
}

export class ConfigFile {
  readonly file: string;
  settings: Settings = DEFAULT_SETTINGS;
  problems: FileProblem[] = [];
  /** False until the file, including all of its caps, has been parsed successfully at least once since startup. */
  hasBeenRead = false;
  /** Published after the file was read again. */
  readonly changes: Topic;
  private fileVersion: string | null = null;
  private formatVersion = FORMAT_VERSION;

  constructor(home: Home, bus: EventBus) {
    this.changes = bus.createTopic();
    this.file = home.resolvePath("config.yaml");
    if (!existsSync(this.file)) writeFile(this.file, INITIAL_FILE_CONTENT);
    this.sync();
    if (this.formatVersion > FORMAT_VERSION) {
      throw new DomainError(
        "refused",
        `${home.root} was written by a newer Mission Control (format ${this.formatVersion}; this one reads ${FORMAT_VERSION}). Upgrade to open it.`,
      );
    }
  }

  /** Reloads the file if it changed. A setting that cannot be parsed keeps its previous value. */
  sync(): void {
    const fileVersion = getFileVersion(this.file);
    if (fileVersion === this.fileVersion || fileVersion === null) return;
    this.fileVersion = fileVersion;
    this.problems = [];
    try {
      const { settings, areCapsValid } = this.parseSettings(normalizeLineEndings(readTextFile(this.file)));
      this.settings = settings;
      this.hasBeenRead ||= areCapsValid;
    } catch (error) {
      this.problems.push(toFileProblem(this.file, error));
    }
    this.changes.publish();
  }

  set(rawKey: string, raw: string | number | boolean | null): Settings {
    this.sync();
    const rawText = raw === null || raw === "" ? null : String(raw);
    const priceName = parsePriceKey(rawKey);
    let applyChange: (document: Document) => void;
    try {
      if (priceName) {
        const price = rawText === null ? null : readPrice(rawText);
        applyChange = (document) =>
          price === null
            ? document.hasIn(["prices", priceName]) && document.deleteIn(["prices", priceName])
            : document.setIn(["prices", priceName], price);
      } else {
        const key = resolveSettingKey(rawKey);
        const value = readSetting(key, rawText) ?? (key.startsWith("budget.") ? "off" : null);
        applyChange = (document) => document.setIn(findKeyPath(document, key), value);
      }
    } catch (error) {
      throw new DomainError("invalid", `Cannot set ${rawKey}: ${getErrorMessage(error)}`);
    }
    const editText = (text: string) => {
      const document: Document = parseDocument(text);
      if (document.errors.length > 0) {
        throw new DomainError("refused", `Mend ${this.file} first. \`missionctl doctor\` names the line.`);
      }
      applyChange(document);
      return document.toString(YAML_WRITE_OPTIONS);
    };
    writeFile(
      this.file,
      editPreservingLineEndings(
        existsSync(this.file) ? readTextFile(this.file) : INITIAL_FILE_CONTENT,
        editText,
      ),
    );
    this.sync();
    return this.settings;
  }

  private parseSettings(text: string) {
    let areCapsValid = true;
    const settings = { ...DEFAULT_SETTINGS };
    for (const [path, raw] of flattenSettings(readYaml(text, 1))) {
      const rawKey = path.join(".");
      try {
        if (normalizeKey(rawKey) === "format") {
          this.formatVersion = values.readCount(raw);
          continue;
        }
        const priceName = parsePriceKey(rawKey);
        if (priceName) {
          settings.prices = { ...settings.prices, [priceName]: readPrice(raw) };
          continue;
        }
        const key = resolveSettingKey(rawKey);
        Object.assign(settings, { [key]: this.settings[key] });
        Object.assign(settings, { [key]: readSetting(key, raw) });
      } catch (error) {
        areCapsValid &&= !/^(budget|paused|prices)/i.test(rawKey);
        const line = findKeyLine(text, 1, path.at(-1) ?? rawKey);
        this.problems.push(
          toFileProblem(
            this.file,
            new FileError(line, `Cannot read \`${rawKey}\`: ${getErrorMessage(error)}`),
          ),
        );
      }
    }
    return { settings, areCapsValid };
  }
}
