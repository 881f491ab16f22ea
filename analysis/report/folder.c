#include "analysis/report/folder.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>

#include "analysis/report/files.h"
#include "analysis/report/scripts.h"
#include "base/support/files.h"

/* It has a line "CHECKSUM NAME" for each file as it was written, by which a later report tells what was edited. */
#define LEDGER ".memlens-written"

struct visit {
    const char *folder;
    bool writing, force;
    struct error *error;
    struct text ledger, new_ledger;
    struct names written;
};

struct file {
    const struct visit *visit;
    const char *name, *contents;
    size_t length;
};

/* FNV-1a, since the edits to be noticed are honest ones. */
static void append_ledger_line(struct text *ledger, const char *name, const char *contents, size_t length)
{
    uint64_t sum = 0xCBF29CE484222325;

    for (size_t i = 0; i < length; i++)
        sum = (sum ^ (unsigned char)contents[i]) * 0x100000001B3;
    text_printf(ledger, "%016" PRIx64 " %s\n", sum, name);
}

static bool is_untouched(const struct text *contents, const void *context)
{
    const struct file *file = context;
    struct text line = {0};

    append_ledger_line(&line, file->name, contents->data, contents->length);

    bool listed = !line.failed && strstr(text_string(&file->visit->ledger), line.data);

    text_free(&line);
    return listed || (contents->length == file->length && memcmp(contents->data, file->contents, file->length) == 0);
}

static int visit_file(struct visit *visit, const char *stem, const char *suffix, const char *contents, size_t length)
{
    char path[PATH_MAX];

    if (snprintf(path, sizeof path, "%s/%s%s", visit->folder, stem, suffix) >= (int)sizeof path)
        return error_set(visit->error, "the name of the folder for figures is too long");

    struct file file = {visit, path + strlen(visit->folder) + 1, contents, length};

    if (!visit->writing)
        return file_check_replaceable(path, is_untouched, &file, visit->force, visit->error);
    /* An older picture must not stay beside newer data. */
    if (!length)
        return remove(path) == 0 || errno == ENOENT ? 0 : error_from_errno(visit->error, "cannot remove %s", path);
    if (file_write(path, contents, length, visit->error) != 0)
        return -1;
    append_ledger_line(&visit->new_ledger, file.name, contents, length);
    return names_add(&visit->written, file.name) == NO_NAME ? error_no_memory(visit->error) : 0;
}

/* A figure that is one of several has a numbered name, which its copy of the script is told. */
static int visit_figure(struct visit *visit, const struct drawing *figure, enum medium medium)
{
    struct text script = {0}, data = {0};
    char source[64];

    FORMAT_STRING(source, "%s.gp", figure->kind->name);
    if (!same_string(figure->name, figure->kind->name))
        text_printf(&script, "figure = \"%s\"\n", figure->name);
    for (const struct script *embedded = embedded_scripts; embedded->path; embedded++)
        if (same_string(embedded->path, source))
            text_append(&script, (const char *)embedded->text);
    text_append(&data, FIGURE_DATA_HEADER);
    for (size_t i = 0; i < figure->record_count; i++)
        record_write(&data, &figure->records[i]);

    bool failed = script.failed || data.failed ? error_no_memory(visit->error)
                                               : visit_file(visit, figure->name, ".gp", script.data, script.length) ||
                                                     visit_file(visit, figure->name, ".dat", data.data, data.length) ||
                                                     visit_file(visit, figure->name, media[medium].suffix,
                                                                text_string(&figure->picture), figure->picture.length);

    text_free(&script);
    text_free(&data);
    return failed ? -1 : 0;
}

/* Files that this report did not write, such as those of another format, keep their lines. */
static int write_ledger(struct visit *visit, const char *path, struct error *error)
{
    char line[256];

    for (const char *rest = visit->ledger.data; list_next(&rest, '\n', line, sizeof line);) {
        size_t known = visit->written.count;

        if (strchr(line, ' ') && names_add(&visit->written, strchr(line, ' ') + 1) == known)
            text_printf(&visit->new_ledger, "%s\n", line);
    }
    if (visit->new_ledger.failed)
        return error_no_memory(error);
    return file_write(path, text_string(&visit->new_ledger), visit->new_ledger.length, error);
}

static int visit_files(struct visit *visit, const struct figures *figures)
{
    char ledger[PATH_MAX];
    struct error later;
    int status = 0;

    FORMAT_STRING(ledger, "%s/" LEDGER, visit->folder);
    file_read(ledger, MIB, &visit->ledger);
    for (const struct script *script = embedded_scripts; status == 0 && script->path; script++)
        if (starts_with(script->path, "layout/"))
            status =
                visit_file(visit, script->path, "", (const char *)script->text, strlen((const char *)script->text));
    for (size_t i = 0; status == 0 && i < figures->count; i++)
        status = visit_figure(visit, &figures->items[i], figures->medium);
    if (visit->written.count && write_ledger(visit, ledger, status == 0 ? visit->error : &later) != 0)
        status = -1;
    text_free(&visit->ledger);
    text_free(&visit->new_ledger);
    names_free(&visit->written);
    return status;
}

int folder_check_free(const char *folder, const struct figures *figures, bool force, struct error *error)
{
    struct stat status;

    if (stat(folder, &status) == 0 && !S_ISDIR(status.st_mode))
        return error_set(error, "%s is not a folder", folder);
    return visit_files(&(struct visit){folder, false, force, .error = error}, figures);
}

int folder_write(const char *folder, const struct figures *figures, struct error *error)
{
    char layout[PATH_MAX];

    FORMAT_STRING(layout, "%s/layout", folder);
    if ((mkdir(folder, 0777) != 0 && errno != EEXIST) || (mkdir(layout, 0777) != 0 && errno != EEXIST))
        return error_from_errno(error, "cannot create the folder %s", folder);
    return visit_files(&(struct visit){folder, true, false, .error = error}, figures);
}
