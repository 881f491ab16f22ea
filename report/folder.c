#include "report/folder.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>

#include "report/files.h"
#include "report/scripts.h"

struct visit {
    const char *folder;
    bool writing, force;
    struct error *error;
};

/* Without a signature the file is a script, which counts as ours only while it is unchanged. */
static int visit_file(const struct visit *visit, const char *name, const char *suffix, const char *contents,
                      const char *signature)
{
    char path[PATH_MAX];
    struct stat status;

    if (snprintf(path, sizeof path, "%s/%s%s", visit->folder, name, suffix) >= (int)sizeof path)
        return error_set(visit->error, "the name of the folder for figures is too long");
    /* An older picture must not stay beside newer data. */
    if (visit->writing && !*contents)
        return remove(path) == 0 || errno == ENOENT ? 0 : error_from_errno(visit->error, "cannot remove %s", path);
    if (visit->writing)
        return file_write(path, contents, visit->error);
    if (!signature && stat(path, &status) == 0 && (size_t)status.st_size == strlen(contents))
        signature = contents;
    return file_check_replaceable(path, signature, visit->force, visit->error);
}

/* A figure of one run among several has a numbered name, which its copy of the script is told. */
static int visit_script(const struct visit *visit, const struct figure *figure)
{
    struct text contents = {0};
    char path[64];

    FORMAT_STRING(path, "%s.gp", figure->kind->name);
    if (!same_string(figure->name, figure->kind->name))
        text_printf(&contents, "figure = \"%s\"\n", figure->name);
    for (const struct script *script = embedded_scripts; script->path; script++)
        if (same_string(script->path, path))
            text_append(&contents, (const char *)script->text);

    int status = contents.failed ? error_set(visit->error, "out of memory")
                                 : visit_file(visit, figure->name, ".gp", text_string(&contents), NULL);

    text_free(&contents);
    return status;
}

static int visit_files(const struct visit *visit, const struct figures *figures)
{
    for (const struct script *script = embedded_scripts; script->path; script++)
        if (starts_with(script->path, "layout/") &&
            visit_file(visit, script->path, "", (const char *)script->text, NULL) != 0)
            return -1;
    for (size_t i = 0; i < figures->count; i++) {
        const struct figure *figure = &figures->items[i];

        if (visit_script(visit, figure) != 0 ||
            visit_file(visit, figure->name, ".dat", text_string(&figure->data), FIGURE_DATA_HEADER) != 0 ||
            visit_file(visit, figure->name, ".svg", text_string(&figure->svg), "<title>memlens</title>") != 0)
            return -1;
    }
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
