/**
 * Renders PDF pages to a canvas, because the content security policy blocks embedded viewers. Scripts in a PDF are
 * never executed.
 */
import { ChevronLeft, ChevronRight } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { getDocument, type PDFDocumentProxy } from "unpdf/pdfjs";
import { getErrorMessage } from "../../../core/errors/domain-error.ts";
import { IconButton } from "../../ui/controls/button.tsx";
import { LoadingSkeleton } from "../../ui/layout/loading-skeleton.tsx";
import { ErrorMessage } from "../../ui/text/message-text.tsx";
import { decodeBase64Bytes } from "./file-types.ts";

const PAGE_LONG_SIDE_PX = 1800;

function PdfPage({
  pdf,
  pageNumber,
  onError,
}: {
  pdf: PDFDocumentProxy;
  pageNumber: number;
  onError(error: unknown): void;
}) {
  const canvasRef = useRef<HTMLCanvasElement>(null);
  const [pageText, setPageText] = useState("");
  useEffect(() => {
    let isMounted = true;
    async function renderPage(target: HTMLCanvasElement) {
      const page = await pdf.getPage(pageNumber);
      const { width, height } = page.getViewport({ scale: 1 });
      const viewport = page.getViewport({ scale: PAGE_LONG_SIDE_PX / Math.max(width, height) });
      Object.assign(target, { width: viewport.width, height: viewport.height });
      await page.render({ canvas: target, viewport }).promise;
      const { items } = await page.getTextContent();
      setPageText(items.map((item) => ("str" in item ? item.str : "")).join(" "));
    }
    renderPage(canvasRef.current as HTMLCanvasElement).catch((error) => isMounted && onError(error));
    return () => {
      isMounted = false;
    };
  }, [pdf, pageNumber, onError]);
  return (
    <>
      <canvas
        ref={canvasRef}
        role="img"
        aria-label={`Page ${pageNumber}`}
        className="w-full max-w-2xl rounded-md border bg-white"
      />
      <p className="sr-only">{pageText}</p>
    </>
  );
}

function downloadPdf(path: string, data: string): void {
  const href = URL.createObjectURL(new Blob([decodeBase64Bytes(data)], { type: "application/pdf" }));
  Object.assign(document.createElement("a"), { href, download: path.split("/").at(-1) }).click();
  URL.revokeObjectURL(href);
}

export function PdfViewer({ path, data }: { path: string; data: string }) {
  const [pdf, setPdf] = useState<PDFDocumentProxy | null>(null);
  const [error, setError] = useState<unknown>(null);
  const [pageNumber, setPageNumber] = useState(1);
  useEffect(() => {
    const loadingTask = getDocument({
      data: decodeBase64Bytes(data),
      useWasm: false,
      useSystemFonts: true,
      verbosity: 0,
    });
    loadingTask.promise.then(setPdf, (loadError) => loadingTask.destroyed || setError(loadError));
    return () => {
      setPdf(null);
      setError(null);
      setPageNumber(1);
      void loadingTask.destroy();
    };
  }, [data]);
  return (
    <div className="relative grid grid-cols-1 gap-1.5">
      <div className="flex items-center gap-1 text-faint text-xs">
        {pdf && pdf.numPages > 1 && (
          <>
            <IconButton
              size="small"
              icon={ChevronLeft}
              label="Previous page"
              isDisabled={pageNumber === 1}
              onPress={() => setPageNumber(pageNumber - 1)}
            />
            Page {pageNumber} of {pdf.numPages}
            <IconButton
              size="small"
              icon={ChevronRight}
              label="Next page"
              isDisabled={pageNumber === pdf.numPages}
              onPress={() => setPageNumber(pageNumber + 1)}
            />
          </>
        )}
        <button type="button" className="link ml-auto h-6" onClick={() => downloadPdf(path, data)}>
          Download
        </button>
      </div>
      {error ? (
        <ErrorMessage text={`${path} cannot be read as a PDF: ${getErrorMessage(error)}`} />
      ) : pdf ? (
        <PdfPage key={pageNumber} pdf={pdf} pageNumber={pageNumber} onError={setError} />
      ) : (
        <LoadingSkeleton />
      )}
    </div>
  );
}
