#include "report/gnuplot.h"

#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "report/folder.h"
#include "support/files.h"
#include "support/program.h"
#include "support/utf8.h"

enum { AT_ONCE = 4, SECONDS_MOST = 60 };

static pid_t start(const char *folder, const struct figure *figure)
{
    char script[128], log[128];

    FORMAT_STRING(script, "%s.gp", figure->name);
    FORMAT_STRING(log, "%s.log", figure->name);
    return program_start(&(struct program){(const char *[]){"gnuplot", "--default-settings", script, NULL}, folder, log,
                                           log, SECONDS_MOST});
}

static void read_output(const char *folder, const struct figure *figure, const char *suffix, struct text *contents)
{
    char path[PATH_MAX + 128];

    FORMAT_STRING(path, "%s/%s%s", folder, figure->name, suffix);
    if (!file_read(path, 64 * MIB, contents))
        text_free(contents);
}

static const char *last_line(struct text *log)
{
    while (log->length && log->data[log->length - 1] == '\n')
        log->data[--log->length] = '\0';

    const char *line = strrchr(text_string(log), '\n');

    return line ? line + 1 : text_string(log);
}

static bool holds(const struct text *picture, const char *mark)
{
    return memmem(text_string(picture), picture->length, mark, strlen(mark)) != NULL;
}

/* False if there is no gnuplot. */
static bool finish(const char *folder, struct figure *figure, const struct medium_row *medium, pid_t child)
{
    struct text log = {0};
    int status = program_wait(child);

    read_output(folder, figure, ".log", &log);
    if (WIFEXITED(status) && WEXITSTATUS(status) == PROGRAM_NOT_FOUND && !log.length) {
        text_free(&log);
        return false;
    }
    read_output(folder, figure, medium->suffix, &figure->picture);
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM)
        error_set(&figure->failure, "gnuplot took more than %d s", SECONDS_MOST);
    else if (WIFSIGNALED(status))
        error_set(&figure->failure, "gnuplot was ended by a signal: %s", strsignal(WTERMSIG(status)));
    else if (status || !holds(&figure->picture, medium->start) || !holds(&figure->picture, medium->end))
        error_set(&figure->failure, "gnuplot failed: %s", log.length ? last_line(&log) : "it gave no reason");
    if (*figure->failure.message)
        text_free(&figure->picture);
    utf8_make_printable(figure->failure.message);
    text_free(&log);
    return true;
}

static bool draw_in(const char *folder, struct figures *figures)
{
    pid_t children[AT_ONCE];
    bool found = true;

    for (size_t next = 0; next < figures->count + AT_ONCE; next++) {
        pid_t *child = &children[next % AT_ONCE];

        if (next >= AT_ONCE && *child > 0)
            found &= finish(folder, &figures->items[next - AT_ONCE], &media[figures->medium], *child);
        *child = found && next < figures->count ? start(folder, &figures->items[next]) : 0;
        if (*child < 0)
            error_from_errno(&figures->items[next].failure, "cannot start gnuplot");
    }
    return found;
}

bool gnuplot_draw(struct figures *figures)
{
    char folder[PATH_MAX];
    struct error error = {.message = ""};
    bool found = true;

    if (scratch_make(folder, "report", &error) == 0) {
        if (folder_write(folder, figures, &error) == 0)
            found = draw_in(folder, figures);
        scratch_remove(folder);
    }
    for (size_t i = 0; *error.message && i < figures->count; i++)
        figures->items[i].failure = error;
    return found;
}
