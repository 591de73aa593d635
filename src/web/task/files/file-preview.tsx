import { lazy, Suspense, useMemo, useState } from "react";
import type { Components } from "react-markdown";
import type { OperationInput } from "../../../contract/index.ts";
import { useTaskApi } from "../../api/queries.ts";
import { ErrorBoundary } from "../../ui/error-boundary.tsx";
import { LoadingSkeleton } from "../../ui/layout/loading-skeleton.tsx";
import { formatApiError } from "../../ui/text/format-api-error.ts";
import { ImagePlaceholder, Markdown } from "../../ui/text/markdown.tsx";
import { ErrorMessage } from "../../ui/text/message-text.tsx";
import { createImageDataUrl, decodeBase64Text, getPreviewKind, resolveDocumentLink } from "./file-types.ts";

/** Uses `lazy` instead of `createDeferredComponent`, which would prefetch the PDF viewer for every user. */
const LazyPdfViewer = lazy(async () => ({ default: (await import("./pdf-viewer.tsx")).PdfViewer }));

function ImagePreview({ path, data, alt }: { path: string; data: string; alt: string }) {
  const [invalidData, setInvalidData] = useState<string | null>(null);
  if (invalidData === data) return <span className="text-faint">{path} cannot be read as an image.</span>;
  return (
    <img
      src={createImageDataUrl(path, data)}
      alt={alt}
      className="max-h-[70vh] max-w-full justify-self-start rounded-md border bg-white"
      onError={() => setInvalidData(data)}
    />
  );
}

/**
 * Renders an image referenced by a document if `src` resolves to one of the task's files, otherwise a text placeholder.
 */
function DocumentImage({
  id,
  documentPath,
  src,
  alt,
}: {
  id: string;
  documentPath: string;
  src: string;
  alt: string;
}) {
  const path = resolveDocumentLink(documentPath, src) ?? "";
  const file = useTaskApi("task.file", { id, path }, getPreviewKind(path) === "image").data;
  return file ? <ImagePreview {...file} alt={alt} /> : <ImagePlaceholder src={src} alt={alt} />;
}

/** Renders a Markdown, image or PDF file of a task. */
export function FilePreview({ source }: { source: OperationInput<"task.file"> }) {
  const { id, path } = source;
  const { data: file, error } = useTaskApi("task.file", source);
  const components = useMemo(
    (): Components => ({
      img: ({ src, alt = "" }) => <DocumentImage id={id} documentPath={path} src={String(src)} alt={alt} />,
    }),
    [id, path],
  );
  if (!file) return error ? <ErrorMessage text={formatApiError(error)} /> : <LoadingSkeleton />;
  if (getPreviewKind(path) === "markdown") {
    return (
      <div className="document">
        <Markdown text={decodeBase64Text(file.data)} components={components} />
      </div>
    );
  }
  if (getPreviewKind(path) === "image") return <ImagePreview {...file} alt={path} />;
  return (
    <ErrorBoundary
      resetKey={path}
      fallback={<ErrorMessage text="The PDF reader could not be loaded. Reload the page." />}
    >
      <Suspense fallback={<LoadingSkeleton />}>
        <LazyPdfViewer {...file} />
      </Suspense>
    </ErrorBoundary>
  );
}
