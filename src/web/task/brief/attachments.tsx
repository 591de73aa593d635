import { Paperclip, X } from "lucide-react";
import type { ClipboardEvent, DragEvent, SyntheticEvent } from "react";
import { FileTrigger } from "react-aria-components";
import type { FileUpload } from "../../../contract/schemas/input-schemas.ts";
import { TASK_LIMITS } from "../../../core/task/vocabulary.ts";
import { createAttachmentName } from "../../../core/text/attachment-name.ts";
import { IconButton } from "../../ui/controls/button.tsx";
import { showErrorToast } from "../../ui/overlays/toast.tsx";

const formatMegabytes = (bytes: number) => `${bytes / 1_000_000} MB`;

/**
 * Returns `files` plus those of `addedFiles` that pass the size, type and count limits. The server validates file
 * contents; this check only avoids reading files that would be rejected.
 */
export function addValidFiles(
  files: File[],
  addedFiles: Iterable<File>,
  attached: { name: string }[] = [],
): File[] {
  const acceptedFiles = [...files];
  for (const file of addedFiles) {
    if (file.size > TASK_LIMITS.pdfBytes) {
      showErrorToast(
        `${file.name} is too large. An image may have ${formatMegabytes(TASK_LIMITS.imageBytes)}, and PDFs ${formatMegabytes(TASK_LIMITS.pdfBytes)} in all.`,
      );
    } else if (file.type && !/^image\/|^application\/(pdf|octet-stream)$/.test(file.type)) {
      showErrorToast(
        `${file.name} is not an image or a PDF. Paste its text, or put it in the project and refer to it.`,
      );
    } else if (attached.length + acceptedFiles.length >= TASK_LIMITS.attachments) {
      showErrorToast(
        `${file.name} was left out: a task takes ${TASK_LIMITS.attachments} attachments at most.`,
      );
    } else {
      // Rename the file to its stored name, so that an `@` reference resolves to the correct file.
      const usedNames = [...attached, ...acceptedFiles].map(({ name }) => name);
      acceptedFiles.push(new File([file], createAttachmentName(file.name, usedNames), { type: file.type }));
    }
  }
  return acceptedFiles;
}

function readUpload(file: File): Promise<FileUpload> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ name: file.name, data: String(reader.result).split(",")[1] ?? "" });
    reader.onerror = () => reject(new Error(`${file.name} could not be read. Remove it and attach a file.`));
    reader.readAsDataURL(file);
  });
}

/**
 * Reads `files` as base64 uploads. If one cannot be read (a dropped directory, for example), shows an error toast and
 * resolves to null.
 */
export function readUploads(files: File[]): Promise<FileUpload[] | null> {
  return Promise.all(files.map(readUpload)).catch((error: Error) => {
    showErrorToast(error.message);
    return null;
  });
}

/** Returns event handler props that pass files pasted or dropped anywhere on a form to `onAdd`. */
export function createFileDropProps(onAdd: (files: File[]) => void) {
  function handleTransfer(event: SyntheticEvent, { files }: DataTransfer) {
    if (files.length === 0) return;
    event.preventDefault();
    onAdd([...files]);
  }
  return {
    onPaste: (event: ClipboardEvent) => handleTransfer(event, event.clipboardData),
    onDrop: (event: DragEvent) => handleTransfer(event, event.dataTransfer),
    onDragOver: (event: DragEvent) => event.dataTransfer.types.includes("Files") && event.preventDefault(),
  };
}

export function AttachButton({ onAdd }: { onAdd(files: File[]): void }) {
  return (
    <FileTrigger allowsMultiple onSelect={(files) => onAdd([...(files ?? [])])}>
      <IconButton icon={Paperclip} label="Attach images or PDFs" />
    </FileTrigger>
  );
}

export function PendingFileList({ files, onChange }: { files: File[]; onChange(files: File[]): void }) {
  if (files.length === 0) return null;
  return (
    <ul aria-label="Files to attach" className="flex flex-wrap gap-1.5 pt-2">
      {files.map((file) => (
        <li
          key={file.name}
          className="flex min-w-0 items-center gap-1.5 rounded-md border bg-well pl-2 text-xs"
        >
          <Paperclip className="size-3 text-faint" />
          <span className="truncate">{file.name}</span>
          <IconButton
            size="small"
            icon={X}
            label={`Remove ${file.name}`}
            onPress={() => onChange(files.filter((otherFile) => otherFile !== file))}
          />
        </li>
      ))}
    </ul>
  );
}
