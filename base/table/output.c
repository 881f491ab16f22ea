#include "base/table/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/support/files.h"

int output_check_free(const char *path, struct error *error)
{
    struct stat status;

    if (!same_string(path, "-") && stat(path, &status) == 0 && S_ISREG(status.st_mode))
        return error_set(error, "%s exists; choose another name, or pass --force to overwrite it", path);
    return 0;
}

static void forget_names(struct output *output)
{
    free(output->place);
    free(output->draft);
    free(output->earlier);
    output->place = output->draft = output->earlier = NULL;
}

/*
 * Directs the writing to a new file beside the one that it replaces. Where that is impossible, as in a read-only folder
 * or for a file that is mounted by itself, the old file is overwritten.
 */
static void open_draft(struct output *output)
{
    struct text draft = {0}, earlier = {0};
    struct stat status;

    output->place = realpath(output->path, NULL);
    text_printf(&draft, "%s.partial-XXXXXX", output->place ? output->place : "");

    int descriptor = output->place && !draft.failed ? mkostemp(draft.data, O_CLOEXEC) : -1;

    if (descriptor >= 0)
        text_printf(&earlier, "%s.earlier%s", output->place, strrchr(draft.data, '-'));
    output->draft = draft.data;
    output->earlier = earlier.data;
    if (descriptor >= 0 && !earlier.failed && fstat(descriptor, &status) == 0 &&
        status.st_dev == output->identity.st_dev) {
        fchmod(descriptor, output->identity.st_mode & 0777);
        close(output->descriptor);
        output->descriptor = descriptor;
        return;
    }
    if (descriptor >= 0) {
        close(descriptor);
        unlink(draft.data);
    }
    forget_names(output);
}

int output_open(struct output *output, const char *path, bool force, struct error *error)
{
    if (!path || same_string(path, "-")) {
        *output = (struct output){"standard output", STDOUT_FILENO, .to_stdout = true};
        fstat(STDOUT_FILENO, &output->identity);
        return 0;
    }

    int descriptor = open(path, O_WRONLY | O_CLOEXEC | O_CREAT | O_EXCL, 0666);
    bool created = descriptor >= 0;

    if (!created && errno == EEXIST) {
        if (!force && output_check_free(path, error) != 0)
            return -1;
        descriptor = open(path, O_WRONLY | O_CLOEXEC | O_CREAT, 0666); /* it may be a link to nothing yet */
    }
    if (descriptor < 0)
        return error_from_errno(error, "cannot create %s", path);
    *output = (struct output){path, descriptor, .created = created};
    if (fstat(descriptor, &output->identity) == 0 && S_ISREG(output->identity.st_mode) && output->identity.st_size)
        open_draft(output);
    return 0;
}

bool output_is_at(const struct output *output, const char *path)
{
    struct stat ours = output->identity, theirs;

    if (same_string(path, "-") && output->to_stdout)
        return true;
    return !S_ISCHR(ours.st_mode) && /* /dev/null takes anything */
           (same_string(path, "-") ? fstat(STDOUT_FILENO, &theirs) : stat(path, &theirs)) == 0 &&
           ours.st_dev == theirs.st_dev && ours.st_ino == theirs.st_ino;
}

/* A device or a pipe cannot be cut, and need not be. */
static bool cut_after_last_piece(const struct output *output)
{
    return output->to_stdout || ftruncate(output->descriptor, output->length) == 0 || errno == EINVAL;
}

/*
 * Gives the new file its name at the first write, so that a killed run leaves no older rows that would pass for its
 * own.
 */
static int move_into_place(struct output *output, struct error *error)
{
    if (rename(output->place, output->earlier) != 0)
        return error_from_errno(error, "cannot replace %s", output->path);
    if (rename(output->draft, output->place) == 0)
        return 0;
    error_from_errno(error, "cannot replace %s", output->path);
    rename(output->earlier, output->place);
    return -1;
}

/* Saves the earlier file, and adds to the error's message where it and the new one are. */
static int rescue_earlier(struct output *output, struct error *error)
{
    if (output->place && !output->length) {
        unlink(output->draft);
        error_set(error, "%s; the earlier file is as it was", error->message);
    } else if (output->place && output->earlier_fate != EARLIER_KEPT && rename(output->place, output->draft) == 0 &&
               rename(output->earlier, output->place) == 0) {
        error_set(error, "%s; the earlier file is as it was, and what was written is in %s", error->message,
                  output->draft);
    } else if (output->place) {
        error_set(error, "%s; the earlier file is now %s", error->message, output->earlier);
    }
    forget_names(output);
    return -1;
}

int output_write(struct output *output, struct text *piece, struct error *error)
{
    if (piece->failed) {
        error_set(error, "out of memory while writing %s", output->path);
        return rescue_earlier(output, error);
    }
    if (!output->length && !cut_after_last_piece(output))
        return error_from_errno(error, "cannot overwrite %s", output->path);
    if (!write_all(output->descriptor, piece->data, piece->length)) {
        error_from_errno(error, "cannot write to %s", output->path);
        if (!cut_after_last_piece(output))
            error_set(error, "%s; its last row may be cut off", error->message);
        return rescue_earlier(output, error);
    }
    if (output->place && !output->length && piece->length && move_into_place(output, error) != 0)
        return rescue_earlier(output, error);
    output->length += (off_t)piece->length;
    text_clear(piece);
    return 0;
}

/* A network file system may report a full disk only here. */
int output_close(struct output *output, struct error *error)
{
    int status = 0;

    if (output->path && !output->to_stdout && close(output->descriptor) != 0) {
        error_from_errno(error, "cannot write to %s", output->path);
        status = rescue_earlier(output, error);
    }
    if (output->place && output->earlier_fate != EARLIER_DROPPED) {
        error_set(error, "%s was not finished", output->path);
        status = rescue_earlier(output, error);
    }
    if (output->place)
        unlink(output->length ? output->earlier : output->draft);
    forget_names(output);
    output->path = NULL;
    return status;
}

void output_abandon(struct output *output)
{
    struct error ignored;

    if (output->created)
        unlink(output->path);
    output_close(output, &ignored);
}
