/* Writing HTML. Markup comes from string literals, through text_append; everything else goes through these. */
#ifndef REPORT_HTML_H
#define REPORT_HTML_H

#include "base/support/text.h"
#include "base/table/row.h"

/* Formats, then escapes. */
void html_text(struct text *out, const char *format, ...) PRINTF_LIKE(2);

/* A whole element around such text. `tag` may have attributes, as in "td class=number", and is the caller's own. */
void html_element(struct text *out, const char *tag, const char *format, ...) PRINTF_LIKE(3);

/* A case id that may be broken after each slash, and its metric if that says more. */
void html_case(struct text *out, const char *case_id, const char *metric);

/* A word on a colour. The tone is a status, so that one colour means one thing. */
void html_badge(struct text *out, enum status tone, const char *word);

/* Opens a table that scrolls sideways if it must, with these '|'-separated titles; one that starts with '>' is of
 * numbers. */
void html_open_table(struct text *out, const char *titles);
void html_close_table(struct text *out);

/* Opens a part that the reader can fold. "</details>" closes it. */
void html_open_details(struct text *out, bool open, const char *format, ...) PRINTF_LIKE(3);

/* Inlines gnuplot's SVG, with `name` before its ids so that they stay unique in the page. */
void html_svg(struct text *out, const char *svg, const char *name);

#endif
