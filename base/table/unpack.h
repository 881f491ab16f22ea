/* A file, or standard input, as a stream of its contents: unpacked if gzip packed it, and otherwise as it is. */
#ifndef TABLE_UNPACK_H
#define TABLE_UNPACK_H

#include <stdio.h>
#include <zlib.h>

#include "base/support/error.h"

struct unpacking {
    const char *path; /* the caller's */
    FILE *stream;
    gzFile source;
};

/* "-" is standard input. */
int unpacking_open(struct unpacking *file, const char *path, struct error *error);

/*
 * For a stream whose reading failed: if the archive is cut off or corrupt, that replaces the error. A corrupt archive
 * yields garbled text long before its checksum is reached, so this reads on to the end.
 */
void unpacking_explain_failure(struct unpacking *file, struct error *error);

void unpacking_close(struct unpacking *file);

#endif
