#include "table/output.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/files.h"

int output_check_free(const char *path, struct error *error)
{
    struct stat status;

    if (!same_string(path, "-") && stat(path, &status) == 0 && S_ISREG(status.st_mode))
        return error_set(error, "%s exists; choose another name, or pass --force to overwrite it", path);
    return 0;
}

int output_open(struct output *output, const char *path, bool force, struct error *error)
{
    if (!path || same_string(path, "-")) {
        *output = (struct output){"standard output", STDOUT_FILENO, .to_stdout = true};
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
    return 0;
}

bool output_is_at(const struct output *output, const char *path)
{
    struct stat ours, theirs;

    if (same_string(path, "-") && output->to_stdout)
        return true;
    return fstat(output->descriptor, &ours) == 0 && !S_ISCHR(ours.st_mode) && /* /dev/null takes anything */
           (same_string(path, "-") ? fstat(STDOUT_FILENO, &theirs) : stat(path, &theirs)) == 0 &&
           ours.st_dev == theirs.st_dev && ours.st_ino == theirs.st_ino;
}

/* A device or a pipe cannot be cut, and need not be. */
static bool cut_after_last_piece(const struct output *output)
{
    return output->to_stdout || ftruncate(output->descriptor, output->length) == 0 || errno == EINVAL;
}

int output_write(struct output *output, struct text *piece, struct error *error)
{
    if (piece->failed)
        return error_set(error, "out of memory while writing %s", output->path);
    if (!output->length && !cut_after_last_piece(output))
        return error_from_errno(error, "cannot overwrite %s", output->path);
    if (!write_all(output->descriptor, piece->data, piece->length)) {
        error_from_errno(error, "cannot write to %s", output->path);
        if (!cut_after_last_piece(output))
            error_set(error, "%s; its last row may be cut off", error->message);
        return -1;
    }
    output->length += (off_t)piece->length;
    text_clear(piece);
    return 0;
}

/* A network file system may report a full disk only here. */
int output_close(struct output *output, struct error *error)
{
    int status = 0;

    if (output->path && !output->to_stdout && close(output->descriptor) != 0)
        status = error_from_errno(error, "cannot write to %s", output->path);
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
