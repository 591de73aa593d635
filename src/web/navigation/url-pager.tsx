import { Pagination } from "../ui/lists/pagination.tsx";
import { updateSearchParameters, useSearchParameters } from "./search-parameters.ts";

/** Pager that stores its position in the URL's `offset` parameter. */
export function UrlPager({ size, total }: { size: number; total: number }) {
  const { offset } = useSearchParameters();
  return (
    <Pagination
      offset={offset}
      size={size}
      total={total}
      onChange={(nextOffset) => updateSearchParameters({ offset: nextOffset })}
    />
  );
}
