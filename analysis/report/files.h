/* Whole files, and which of them a report may replace. */
#ifndef REPORT_FILES_H
#define REPORT_FILES_H

#include "base/support/error.h"
#include "base/support/text.h"

/* "-" is standard output. */
int file_write(const char *path, const char *contents, size_t length, struct error *error);

/*
 * Fails if `path` holds results, or, without `force`, anything but an earlier version of what is to be written,
 * which has `signature` in its first lines. With NULL, nothing is.
 */
int file_check_replaceable(const char *path, const char *signature, bool force, struct error *error);

#endif
