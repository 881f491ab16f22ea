#include "analysis/report/files.h"

#include <string.h>
#include <sys/stat.h>

#include "base/support/files.h"
#include "base/table/output.h"
#include "base/table/read.h"

int file_write(const char *path, const char *contents, size_t length, struct error *error)
{
    struct output output = {0};
    struct text piece = {0};
    struct error later;
    int status = output_open(&output, path, true, error);

    text_append_bytes(&piece, contents, length);
    if (status == 0)
        status = output_write(&output, &piece, error);
    if (output_close(&output, status == 0 ? error : &later) != 0)
        status = -1;
    text_free(&piece);
    return status;
}

static int stop_at_first_row(void *found, const struct row *row, const struct row_place *place, struct error *error)
{
    (void)row;
    (void)place;
    *(bool *)found = true;
    return error_set(error, "enough");
}

static bool holds_results(const char *path)
{
    struct error ignored;
    bool found = false;

    results_read(&path, 1, stop_at_first_row, &found, &ignored);
    return found;
}

int file_check_replaceable(const char *path, bool (*is_ours)(const struct text *contents, const void *context),
                           const void *context, bool force, struct error *error)
{
    struct stat status;
    struct text contents = {0};

    if (same_string(path, "-") || stat(path, &status) != 0 || !S_ISREG(status.st_mode) || !status.st_size)
        return 0;
    if (holds_results(path))
        return error_set(error, "%s holds results, which a report never replaces; choose another name", path);

    bool may_go = force || (file_read(path, OUTPUT_BYTES_MOST, &contents) && is_ours(&contents, context));

    text_free(&contents);
    if (may_go)
        return 0;
    return error_set(error, "%s exists, and is not as `memlens report` wrote it; choose another name, or pass --force",
                     path);
}
