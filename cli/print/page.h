/* Headings, lines and tables, for a terminal or as Markdown. Whatever is passed in is shown as plain text. */
#ifndef CLI_PRINT_PAGE_H
#define CLI_PRINT_PAGE_H

#include "base/support/text.h"

enum { PAGE_COLUMNS_MOST = 8 };

/* Starts as {.markdown = ...}. */
struct page {
    bool markdown;
    struct text out;
    struct text cells; /* of the open table, each followed by a NUL */
    size_t column_count, cell_count;
};

void page_heading(struct page *page, const char *format, ...) PRINTF_LIKE(2);
void page_line(struct page *page, const char *format, ...) PRINTF_LIKE(2);

/* Opens a table with these '|'-separated titles. Cells fill it row by row; one with no rows prints nothing. */
void page_table(struct page *page, const char *titles);
void page_cell(struct page *page, const char *format, ...) PRINTF_LIKE(2);
void page_end_table(struct page *page);

/* Prints the page and frees it. False if it ran out of memory. */
bool page_print(struct page *page);

#endif
