/*
 * What a command has to say to people, as a tree that print.h turns into text, Markdown or HTML. Whatever is passed in
 * is shown as plain text.
 */
#ifndef DOCUMENT_DOCUMENT_H
#define DOCUMENT_DOCUMENT_H

#include "base/document/look.h"
#include "base/support/store.h"
#include "base/support/text.h"

/* Starts as {0} and must not move. Running out of memory sets `failed` and drops the rest; printing reports that. */
struct document {
    struct node *root;
    struct node *part;  /* the innermost that is open */
    struct node *words; /* what doc_words continues, or NULL */
    struct arena arena;
    bool failed;
};

void doc_free(struct document *doc);

/* Blocks. Each ends the one before. */
void doc_title(struct document *doc, const char *format, ...) PRINTF_LIKE(2);
void doc_heading(struct document *doc, const char *format, ...) PRINTF_LIKE(2);
void doc_line(struct document *doc, const char *format, ...) PRINTF_LIKE(2);
void doc_line_as(struct document *doc, enum look look, const char *format, ...) PRINTF_LIKE(3);
/* Items that follow one another make a list. */
void doc_item(struct document *doc, const char *format, ...) PRINTF_LIKE(2);
void doc_item_as(struct document *doc, enum look look, const char *format, ...) PRINTF_LIKE(3);
/* A command, or in Markdown and HTML any lines to paste: never cut, or escaped beyond need. */
void doc_verbatim(struct document *doc, const char *format, ...) PRINTF_LIKE(2);

/*
 * A table with these '|'-separated titles. '>' before a title marks a column of numbers, and '~' one of long text.
 * Cells fill it row by row. A table with no rows, and a column with only empty cells, are left out.
 */
void doc_table(struct document *doc, const char *titles);
void doc_cell(struct document *doc, const char *format, ...) PRINTF_LIKE(2);
void doc_cell_as(struct document *doc, enum look look, const char *format, ...) PRINTF_LIKE(3);

/* Continue the last heading, line, item or cell; after anything else they start a line. */
void doc_words(struct document *doc, const char *format, ...) PRINTF_LIKE(2);
void doc_words_as(struct document *doc, enum look look, const char *format, ...) PRINTF_LIKE(3);

/* Parts, which hold the blocks and parts up to their doc_close. One that holds nothing is left out. */
void doc_section(struct document *doc, const char *id, const char *title); /* listed in HTML's table of contents */
void doc_fold(struct document *doc, bool open, const char *format, ...) PRINTF_LIKE(3);
void doc_finding(struct document *doc, enum look tone, const char *label); /* a statement beside a word such as FAIL */
void doc_figure(struct document *doc, const char *id, const char *caption);
void doc_close(struct document *doc);
/* Moves what follows the open part's first `most` findings into a closed fold. */
void doc_fold_after_findings(struct document *doc, size_t most, const char *title);

/*
 * A drawing, which only HTML shows: SVG for a wide screen and for a phone. This alone is trusted as markup, and is not
 * copied, so it must outlive the document. `name` keeps its ids apart from those of other pictures. Its text in the
 * font "hover" becomes tooltips.
 */
void doc_picture(struct document *doc, const char *name, const char *wide, const char *narrow);

#endif
