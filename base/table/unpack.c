#include "base/table/unpack.h"

#include <string.h>
#include <unistd.h>

#include "base/table/read_lines.h"

/* zlib reports an archive that is cut off as a plain end of file, and says more only when asked. */
static ssize_t read_source(void *source, char *bytes, size_t length)
{
    int count = gzread(source, bytes, (unsigned)length), problem;

    gzerror(source, &problem);
    return count <= 0 && problem != Z_OK ? -1 : count;
}

int unpacking_open(struct unpacking *file, const char *path, struct error *error)
{
    *file = (struct unpacking){.path = path};
    file->source = same_string(path, "-") ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path, "rbe");
    if (!file->source)
        return error_from_errno(error, "cannot open %s", path);
    file->stream = fopencookie(file->source, "rb", (cookie_io_functions_t){.read = read_source});
    if (file->stream)
        return 0;
    gzclose(file->source);
    return error_no_memory(error);
}

void unpacking_explain_failure(struct unpacking *file, struct error *error)
{
    char rest[32 * KIB];
    int problem;

    while (!gzdirect(file->source) && (size_t)gztell(file->source) <= READ_FILE_MOST)
        if (gzread(file->source, rest, sizeof rest) <= 0)
            break;

    const char *message = gzerror(file->source, &problem);

    if (problem == Z_MEM_ERROR)
        error_no_memory(error);
    else if (problem == Z_BUF_ERROR)
        error_set(error, "%s: the gzip archive is cut off", file->path);
    else if (problem == Z_DATA_ERROR) /* the message is "NAME: cause" */
        error_set(error, "%s: the gzip archive is corrupt%s", file->path, strrchr(message, ':'));
}

void unpacking_close(struct unpacking *file)
{
    fclose(file->stream);
    gzclose(file->source);
}
