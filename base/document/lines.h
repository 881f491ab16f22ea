/* Fits plain text to a width. So that an id or a path can be copied, it is broken only if no line holds it. */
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

/* The same for a command whose only quotes are single ones. The shell reads the lines as it would the one. */
void append_wrapped_command(struct text *out, const char *command, size_t indent, size_t width);

#endif
