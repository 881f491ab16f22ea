/* Fits plain text to a width. A word is never broken, so that an id or a path can be copied. */
#ifndef DOCUMENT_LINES_H
#define DOCUMENT_LINES_H

#include "base/support/text.h"

/* COLUMNS if that is a usable number, or else 120. */
size_t line_width(void);

size_t characters_in(const char *string);
size_t longest_word_in(const char *string);

/* How many characters the last line of the text has so far. */
size_t current_column(const struct text *out);

/* Appends the words, and starts a line with `indent` spaces wherever the next one would pass the width. */
void append_wrapped(struct text *out, const char *words, size_t indent, size_t width);

#endif
