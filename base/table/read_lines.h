/* A text file as lines of valid UTF-8, whatever encoding and line ends it was saved with. */
#ifndef TABLE_READ_LINES_H
#define TABLE_READ_LINES_H

#include <iconv.h>
#include <stdio.h>

#include "base/support/error.h"
#include "base/support/text.h"

#define READ_FILE_MOST (4 * GIB)
#define READ_ROW_MOST MIB
#define READ_FIELD_MOST (64 * KIB)

/* Starts as {.file = ..., .path = ...}; the caller closes the file. */
struct lines {
    FILE *file;
    const char *path;
    size_t line_most;    /* 0 for READ_ROW_MOST */
    bool may_end_in_nul; /* as a C string does that was saved whole */
    struct text line;    /* without its line end */
    size_t number;       /* of that line, from 1 */
    bool ended;          /* it had a line end */

    bool is_utf16;
    iconv_t converter; /* from UTF-16 or else Latin-1; NULL until it is needed */
    struct text block, spare;
    size_t position, total_bytes;
    char carried[4]; /* the start of a UTF-16 character that the last block cut */
    size_t carried_count;
    bool after_return;
};

/* 1 with the next line, 0 at the end of the file, -1 for an error. */
int lines_next(struct lines *lines, struct error *error);
void lines_free(struct lines *lines);

/* Sets "PATH:LINE: cause", with control characters made harmless, and returns -1. */
int error_at(struct error *error, const char *path, size_t line, const char *format, ...) PRINTF_LIKE(4);

#endif
