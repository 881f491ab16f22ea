#include "cli/print/page.h"

#include <stdarg.h>
#include <string.h>

#include "base/support/utf8.h"

/* Long text is cut, so that one field cannot bury the rest. */
static void append_plain(struct text *out, bool markdown, const char *format, va_list arguments)
{
    char plain[600];

    if (vsnprintf(plain, sizeof plain, format, arguments) >= (int)sizeof plain)
        memcpy(plain + sizeof plain - sizeof "...", "...", sizeof "...");
    utf8_make_printable(plain);
    for (const char *c = plain; *c; c++) {
        if (markdown && (strchr("\\`*_[]<>|&~#$@", *c) || starts_with(c, "://")))
            text_append(out, "\\");
        text_append_bytes(out, c, 1);
    }
}

void page_heading(struct page *page, const char *format, ...)
{
    va_list arguments;

    text_append(&page->out, page->out.length ? "\n" : "");
    text_append(&page->out, page->markdown ? "### " : "");
    va_start(arguments, format);
    append_plain(&page->out, page->markdown, format, arguments);
    va_end(arguments);
    text_append(&page->out, "\n");
}

void page_line(struct page *page, const char *format, ...)
{
    va_list arguments;

    text_append(&page->out, page->markdown ? "\n" : "  ");
    va_start(arguments, format);
    append_plain(&page->out, page->markdown, format, arguments);
    va_end(arguments);
    text_append(&page->out, "\n");
}

void page_cell(struct page *page, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    append_plain(&page->cells, page->markdown, format, arguments);
    va_end(arguments);
    text_append_bytes(&page->cells, "", 1);
    page->cell_count++;
}

void page_table(struct page *page, const char *titles)
{
    char title[32];

    text_clear(&page->cells);
    page->cell_count = 0;
    while (page->cell_count < PAGE_COLUMNS_MOST && list_next(&titles, '|', title, sizeof title))
        page_cell(page, "%s", title);
    page->column_count = page->cell_count;
}

static size_t characters_in(const char *string)
{
    size_t count = 0;

    for (; *string; string++)
        count += ((unsigned char)*string & 0xC0) != 0x80;
    return count;
}

/* A column that is empty below its title gets width 0, and is left out. */
static void measure_columns(const struct page *page, size_t *widths)
{
    enum { PADDED_MOST = 100 };
    size_t titles[PAGE_COLUMNS_MOST] = {0};
    const char *cell = page->cells.data;

    for (size_t i = 0; i < page->cell_count; i++, cell += strlen(cell) + 1) {
        size_t column = i % page->column_count, width = characters_in(cell);

        if (i < page->column_count)
            titles[column] = width;
        else if (width && width < titles[column])
            width = titles[column];
        if (i >= page->column_count && width > widths[column])
            widths[column] = width < PADDED_MOST ? width : PADDED_MOST;
    }
}

static const char *append_row(struct page *page, const char *cell, const size_t *widths)
{
    int padding = 2;

    for (size_t column = 0; column < page->column_count; column++, cell += strlen(cell) + 1) {
        size_t length = characters_in(cell);

        if (!widths[column])
            continue;
        if (page->markdown) {
            text_printf(&page->out, "| %s ", cell);
            continue;
        }
        if (length) {
            text_printf(&page->out, "%*s%s", padding, "", cell);
            padding = 0;
        }
        padding += 2 + (int)(widths[column] > length ? widths[column] - length : 0);
    }
    text_append(&page->out, page->markdown ? "|\n" : "\n");
    return cell;
}

void page_end_table(struct page *page)
{
    size_t widths[PAGE_COLUMNS_MOST] = {0};

    if (page->cells.failed || page->cell_count == page->column_count)
        return;
    measure_columns(page, widths);
    text_append(&page->out, page->markdown ? "\n" : "");

    const char *cell = append_row(page, page->cells.data, widths);

    for (size_t column = 0; page->markdown && column < page->column_count; column++)
        text_append(&page->out, widths[column] ? "|---" : "");
    text_append(&page->out, page->markdown ? "|\n" : "");
    for (size_t row = 1; row < page->cell_count / page->column_count; row++)
        cell = append_row(page, cell, widths);
}

bool page_print(struct page *page)
{
    bool whole = !page->out.failed && !page->cells.failed;

    fputs(text_string(&page->out), stdout);
    text_free(&page->out);
    text_free(&page->cells);
    return whole;
}
