export function LoadingSkeleton() {
  return (
    <div
      role="status"
      aria-label="Loading"
      className="grid w-full content-start gap-3 p-5 motion-safe:animate-pulse"
    >
      <div className="h-4 w-1/3 rounded bg-wash" />
      <div className="h-4 w-3/4 rounded bg-wash" />
      <div className="h-4 w-1/2 rounded bg-wash" />
    </div>
  );
}
