/* UTF-8 sequences. */
#ifndef SUPPORT_UTF8_H
#define SUPPORT_UTF8_H

#include <stddef.h>

#include "base/support/text.h"

/* The length of the well-formed sequence that starts a NUL-terminated string, or 0. */
size_t utf8_length(const unsigned char *bytes);

/* Appends the start of a string, with U+FFFD for each byte that is not UTF-8. It must not end inside a sequence. */
void utf8_append_valid(struct text *out, const char *string, size_t length);

/* Replaces control characters and stray bytes, in place, so that a terminal shows the text and obeys none of it. */
void utf8_make_printable(char *string);

#endif
