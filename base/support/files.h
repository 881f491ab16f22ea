/* Small reads and whole writes. */
#ifndef SUPPORT_FILES_H
#define SUPPORT_FILES_H

#include <stdbool.h>
#include <stddef.h>

#include "base/support/text.h"

/*
 * The rest of the first line that starts with `key`, without the separators and quotes around it, from a file such
 * as /proc/cpuinfo. The key "" gives the first line. False, with `value` empty, if there is none.
 */
bool file_field(const char *path, const char *key, char *value, size_t capacity);

/* Appends at most `most` bytes. False, with errno set, if the file cannot be read. */
bool file_read(const char *path, size_t most, struct text *contents);

/* Makes the folders that lead to a file, as far as it can. Creating the file then tells what went wrong. */
void make_folders_for(const char *path);

/* False, with errno set, unless all was written. */
bool write_all(int descriptor, const void *bytes, size_t length);

#endif
