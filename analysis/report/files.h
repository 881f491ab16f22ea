/* Whole files, and which of them a report may replace. */
#ifndef REPORT_FILES_H
#define REPORT_FILES_H

#include "base/support/error.h"
#include "base/support/text.h"

/* "-" is standard output. */
int file_write(const char *path, const char *contents, size_t length, struct error *error);

/* No file that a report writes is larger. */
#define OUTPUT_BYTES_MOST (64 * MIB)

/* Fails if `path` holds results, or, without `force`, anything that `is_ours` does not know for a report's output. */
int file_check_replaceable(const char *path, bool (*is_ours)(const struct text *contents, const void *context),
                           const void *context, bool force, struct error *error);

#endif
