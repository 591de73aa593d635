/** Number of rows that `PagedList` fetches per request, enough to fill a tall screen with cards. */
export const LIST_PAGE_SIZE = 15;
