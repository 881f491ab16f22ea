#include "analysis/report/folder.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "analysis/report/files.h"
#include "analysis/report/scripts.h"

struct visit {
    const char *folder;
    bool writing, force;
    struct error *error;
};

struct file {
    const char *name, *suffix, *contents;
    size_t length;
    const char *signature; /* without one the file counts as ours only while it is unchanged */
};

static bool name_path(const struct visit *visit, struct file file, char path[static PATH_MAX])
{
    return snprintf(path, PATH_MAX, "%s/%s%s", visit->folder, file.name, file.suffix) < PATH_MAX;
}

static int visit_file(const struct visit *visit, struct file file)
{
    char path[PATH_MAX];
    struct stat status;

    if (!name_path(visit, file, path))
        return error_set(visit->error, "the name of the folder for figures is too long");
    /* An older picture must not stay beside newer data. */
    if (visit->writing && !file.length)
        return remove(path) == 0 || errno == ENOENT ? 0 : error_from_errno(visit->error, "cannot remove %s", path);
    if (visit->writing)
        return file_write(path, file.contents, file.length, visit->error);
    if (!file.signature && stat(path, &status) == 0 && (size_t)status.st_size == file.length)
        file.signature = file.contents;
    return file_check_replaceable(path, file.signature, visit->force, visit->error);
}

/* A figure that is one of several has a numbered name, which its copy of the script is told. */
static void append_script(struct text *out, const struct figure *figure)
{
    char path[64];

    FORMAT_STRING(path, "%s.gp", figure->kind->name);
    if (!same_string(figure->name, figure->kind->name))
        text_printf(out, "figure = \"%s\"\n", figure->name);
    for (const struct script *script = embedded_scripts; script->path; script++)
        if (same_string(script->path, path))
            text_append(out, (const char *)script->text);
}

/* A PNG or PDF does not say who made it, so it is taken for ours only beside its data. */
static int visit_figure(const struct visit *visit, const struct figure *figure, enum medium medium)
{
    struct text script = {0}, data = {0};
    char path[PATH_MAX];

    append_script(&script, figure);
    text_append(&data, FIGURE_DATA_HEADER);
    for (size_t i = 0; i < figure->record_count; i++)
        record_write(&data, &figure->records[i]);

    struct file files[] = {
        {figure->name, ".gp", script.data, script.length, NULL},
        {figure->name, ".dat", data.data, data.length, FIGURE_DATA_HEADER},
        {figure->name, media[medium].suffix, text_string(&figure->picture), figure->picture.length,
         media[medium].start},
    };
    int status = script.failed || data.failed ? error_no_memory(visit->error) : 0;

    if (medium != MEDIUM_PAGE && name_path(visit, files[1], path) && access(path, F_OK) != 0)
        files[2].signature = NULL;
    for (size_t i = 0; status == 0 && i < COUNT_OF(files); i++)
        status = visit_file(visit, files[i]);
    text_free(&script);
    text_free(&data);
    return status;
}

static int visit_files(const struct visit *visit, const struct figures *figures)
{
    for (const struct script *script = embedded_scripts; script->path; script++) {
        const char *text = (const char *)script->text;

        if (starts_with(script->path, "layout/") &&
            visit_file(visit, (struct file){script->path, "", text, strlen(text), NULL}) != 0)
            return -1;
    }
    for (size_t i = 0; i < figures->count; i++)
        if (visit_figure(visit, &figures->items[i], figures->medium) != 0)
            return -1;
    return 0;
}

int folder_check_free(const char *folder, const struct figures *figures, bool force, struct error *error)
{
    struct stat status;

    if (stat(folder, &status) == 0 && !S_ISDIR(status.st_mode))
        return error_set(error, "%s is not a folder", folder);
    return visit_files(&(struct visit){folder, false, force, error}, figures);
}

int folder_write(const char *folder, const struct figures *figures, struct error *error)
{
    char layout[PATH_MAX];

    FORMAT_STRING(layout, "%s/layout", folder);
    if ((mkdir(folder, 0777) != 0 && errno != EEXIST) || (mkdir(layout, 0777) != 0 && errno != EEXIST))
        return error_from_errno(error, "cannot create the folder %s", folder);
    return visit_files(&(struct visit){folder, true, false, error}, figures);
}
