/* The three forms of a document. Each appends to `out`, and sets out->failed if either ran out of memory. */
#ifndef DOCUMENT_PRINT_H
#define DOCUMENT_PRINT_H

#include "base/document/document.h"

/* Text is wrapped at line_width(), except for single words and what is verbatim. */
void doc_to_text(const struct document *doc, struct text *out);
void doc_to_markdown(const struct document *doc, struct text *out);

/* A whole page that needs no other file, no network and no script. `name` is what the browser's tab says. */
void doc_to_html(const struct document *doc, const char *name, struct text *out);

/* In the first lines of every such page. */
#define HTML_SIGNATURE "<meta name=generator content=\"memlens report\">"

/* Prints the document on standard output, as text or Markdown, and frees it. False if it ran out of memory. */
bool doc_print(struct document *doc, bool markdown);

#endif
