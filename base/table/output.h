/*
 * A file that is written piece by piece and is whole after every piece, whatever happens next. A file that it replaces
 * stays in place until the first piece is written, is then kept beside it, and comes back if a write fails.
 */
#ifndef TABLE_OUTPUT_H
#define TABLE_OUTPUT_H

#include <sys/types.h>

#include <sys/stat.h>

#include "base/support/error.h"
#include "base/support/text.h"

/* What closing does with the file that was replaced. Unless it is dropped, closing fails, to say where each file is. */
enum earlier_fate { EARLIER_DROPPED, EARLIER_KEPT, EARLIER_PUT_BACK };

/* Starts as {0}, which is closed. */
struct output {
    const char *path; /* the caller's */
    int descriptor;
    off_t length;
    bool to_stdout, created;
    struct stat identity;          /* of the file that was opened */
    char *place, *draft, *earlier; /* while replacing: the file's real path, and two names beside it */
    enum earlier_fate earlier_fate;
};

/* Fails if opening would destroy something. A device or pipe, such as /dev/null, is no obstacle. */
int output_check_free(const char *path, struct error *error);

/* NULL and "-" mean stdout. An existing file needs `force`. */
int output_open(struct output *output, const char *path, bool force, struct error *error);

/* Whether what is written to `path` would be mixed into this output, by whatever name. */
bool output_is_at(const struct output *output, const char *path);

/* Writes and clears `piece`. After a failure the file ends with the last whole piece. */
int output_write(struct output *output, struct text *piece, struct error *error);

int output_close(struct output *output, struct error *error);

/* Closes an output that has not been written to, and leaves things as they were before it was opened. */
void output_abandon(struct output *output);

#endif
