import { hash } from "node:crypto";
import { listSecretVariants, SecretMasker } from "../../core/text/masking.ts";
import type { Home } from "../../storage/files/home.ts";
import type { IndexDatabase } from "../../storage/index/database.ts";
import {
  DirectoryScanner,
  SCAN_AREAS,
  type ScanArea,
  type ScannedFile,
} from "../../storage/search/directory-scanner.ts";
import type { DocumentIndex } from "../../storage/search/document-index.ts";
import { readSearchDocuments } from "../../storage/search/file-texts.ts";
import { SearchCatalogue } from "../../storage/search/search-catalogue.ts";
import { readSecretValues } from "../../storage/search/secret-files.ts";

/**
 * File watching misses changes on network drives, so the directories are also rescanned periodically, between queries.
 */
const MIN_SCAN_INTERVAL_MS = 30_000;
/** The scan interval is this multiple of the last scan's duration, which limits scanning to 0.1% of a core. */
const SCAN_INTERVAL_MULTIPLIER = 1000;
/** Shorter secrets are not masked, because masking them would make ordinary words unsearchable. */
const MIN_MASKED_SECRET_LENGTH = 8;

interface FileIndexerOptions {
  home: Home;
  database: IndexDatabase;
  texts: DocumentIndex;
  shellSecrets: string[];
  /** Called when the directories may differ from the index. */
  onChange(): void;
  /** Called when notes are indexed or removed. */
  onNotesChange(): void;
}

/** Indexes notes, learnings and mission documents, and masks secrets in the index. */
export class FileIndexer {
  private readonly options: FileIndexerOptions;
  private readonly catalog: SearchCatalogue;
  private readonly scanners: [ScanArea, DirectoryScanner][];
  private readonly dirtyAreas = new Set<ScanArea>(SCAN_AREAS);
  private pendingFiles: ScannedFile[] = [];

  constructor(options: FileIndexerOptions) {
    this.options = options;
    this.catalog = new SearchCatalogue(options.database);
    const markAreaDirty = (area: ScanArea) => {
      this.dirtyAreas.add(area);
      options.onChange();
    };
    this.scanners = SCAN_AREAS.map((area) => [
      area,
      new DirectoryScanner(options.home, area, () => markAreaDirty(area)),
    ]);
    this.scheduleScan(MIN_SCAN_INTERVAL_MS);
  }

  get hasChanges(): boolean {
    return this.dirtyAreas.size > 0;
  }

  get hasPendingWork(): boolean {
    return this.hasChanges || this.pendingFiles.length > 0;
  }

  markAllAreasDirty(): void {
    for (const area of SCAN_AREAS) this.dirtyAreas.add(area);
    this.options.onNotesChange();
  }

  /** Scans the areas in `dirtyAreas`. Returns true if the index was out of date. */
  scanDirtyAreas(): boolean {
    let isOutdated = false;
    for (const [area, scanner] of this.scanners) {
      if (!this.dirtyAreas.delete(area)) continue;
      if (area === "secrets") this.updateSecretMasking(scanner.scan());
      else isOutdated = this.reconcileArea(area, scanner.scan()) || isOutdated;
    }
    return isOutdated;
  }

  indexPendingFiles(budgetMs: number): void {
    if (this.pendingFiles.length === 0) return;
    const { home, database, texts, onNotesChange } = this.options;
    database.runBatch(() => {
      for (const deadline = performance.now() + budgetMs; performance.now() < deadline;) {
        const file = this.pendingFiles.pop();
        if (!file) return;
        if (file.kind === "note") onNotesChange();
        texts.put(
          { name: file.source, version: file.fileVersion, num: null },
          readSearchDocuments(home, file),
        );
      }
    });
  }

  private scheduleScan(delayMs: number): void {
    setTimeout(() => {
      const startedAt = performance.now();
      for (const area of SCAN_AREAS) this.dirtyAreas.add(area);
      if (this.scanDirtyAreas()) this.options.onChange();
      this.scheduleScan(
        Math.max(MIN_SCAN_INTERVAL_MS, (performance.now() - startedAt) * SCAN_INTERVAL_MULTIPLIER),
      );
    }, delayMs);
  }

  private reconcileArea(area: ScanArea, files: ScannedFile[]): boolean {
    const { database, texts, onNotesChange } = this.options;
    const indexedVersions = texts.getDirectorySourceVersions(area);
    const outdatedFiles = files.filter(
      ({ source, fileVersion }) => indexedVersions.get(source) !== fileVersion,
    );
    this.pendingFiles = [
      ...this.pendingFiles.filter(({ source }) => !source.startsWith(`${area}/`)),
      ...outdatedFiles,
    ];
    for (const { source } of files) indexedVersions.delete(source);
    if (indexedVersions.size > 0 && area === "knowledge") onNotesChange();
    database.runBatch(() => {
      for (const source of indexedVersions.keys()) texts.remove(source);
    });
    return outdatedFiles.length + indexedVersions.size > 0;
  }

  /**
   * Rebuilds the masker from the secret `files`. If a new secret occurs in already indexed text, the index is cleared
   * so that no copy of the secret remains.
   */
  private updateSecretMasking(files: ScannedFile[]): void {
    const { home, database, texts, shellSecrets } = this.options;
    const isMaskable = (secret: string) => secret.length >= MIN_MASKED_SECRET_LENGTH;
    const secretGroups = files.map(({ source, fileVersion }) => ({
      fingerprint: `${source} ${fileVersion}`,
      secrets: readSecretValues(source, home.resolvePath(source)).filter(isMaskable),
    }));
    // The fingerprint is too short to reveal a secret and only detects that `shellSecrets` has changed.
    secretGroups.push({
      fingerprint: hash("sha256", shellSecrets.join()).slice(0, 4),
      secrets: shellSecrets.filter(isMaskable),
    });
    texts.masker = new SecretMasker(secretGroups.flatMap(({ secrets }) => secrets));

    // Searching for a secret reads every indexed text, so each secret is checked only once.
    const checkedFingerprints = this.catalog.getMetadata("secrets").split("\n");
    const uncheckedGroups = secretGroups.filter(
      ({ fingerprint }) => !checkedFingerprints.includes(fingerprint),
    );
    if (uncheckedGroups.length === 0) return;
    const encodings = uncheckedGroups.flatMap(({ secrets }) => secrets).flatMap(listSecretVariants);
    if (encodings.some((encoding) => texts.containsText(encoding))) {
      database.reset();
      this.markAllAreasDirty();
    }
    this.catalog.setMetadata("secrets", secretGroups.map(({ fingerprint }) => fingerprint).join("\n"));
  }
}
