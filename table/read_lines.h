/* A text file as lines of valid UTF-8, whatever encoding and line ends it was saved with. */
#ifndef TABLE_READ_LINES_H
#define TABLE_READ_LINES_H

#include <stdio.h>

#include "support/error.h"
#include "support/text.h"

#define READ_FILE_MOST (4 * GIB)
#define READ_ROW_MOST MIB
#define READ_FIELD_MOST (64 * KIB)

enum encoding { ENCODING_UNKNOWN, ENCODING_BYTES, ENCODING_UTF16_LITTLE, ENCODING_UTF16_BIG };

/* Starts as {.file = ..., .path = ...}; the caller closes the file. */
struct lines {
    FILE *file;
    const char *path;
    struct text line; /* without its line end */
    size_t number;    /* of that line, from 1 */
    bool ended;       /* it had a line end */

    enum encoding encoding;
    struct text block, spare;
    size_t position, total_bytes;
    unsigned high_surrogate;
    bool after_return;
};

/* 1 with the next line, 0 at the end of the file, -1 for an error. */
int lines_next(struct lines *lines, struct error *error);
void lines_free(struct lines *lines);

/* Sets "PATH:LINE: cause", with control characters made harmless, and returns -1. */
int error_at(struct error *error, const char *path, size_t line, const char *format, ...) PRINTF_LIKE(4);

#endif
