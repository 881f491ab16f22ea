#include "analysis/report/gnuplot.h"

#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "analysis/report/files.h"
#include "analysis/report/folder.h"
#include "base/support/files.h"
#include "base/support/program.h"
#include "base/support/utf8.h"

/* gnuplot takes as long to start as to draw a figure, so each process draws a batch. */
enum { AT_ONCE = 4, BATCH_MOST = 8, SECONDS_MOST = 60 };

struct batch {
    struct drawing *figures;
    size_t count;
    pid_t child;
};

static void start(const char *folder, struct batch *batch)
{
    const char *words[2 + 3 * BATCH_MOST + 1] = {"gnuplot", "--default-settings"}, **word = words + 2;
    char scripts[BATCH_MOST][128], log[128];

    for (size_t i = 0; i < batch->count; i++) {
        FORMAT_STRING(scripts[i], "%s.gp", batch->figures[i].name);
        *word++ = scripts[i];
        *word++ = "-e";
        *word++ = "reset session";
    }
    FORMAT_STRING(log, "%s.log", batch->figures->name);
    batch->child = program_start(&(struct program){words, folder, log, log, SECONDS_MOST});
    for (size_t i = 0; batch->child < 0 && i < batch->count; i++)
        error_from_errno(&batch->figures[i].failure, "cannot start gnuplot");
}

static void read_output(const char *folder, const struct drawing *figure, const char *suffix, struct text *contents)
{
    char path[PATH_MAX + 128];

    FORMAT_STRING(path, "%s/%s%s", folder, figure->name, suffix);
    if (!file_read(path, OUTPUT_BYTES_MOST, contents))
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

static void take_picture(const char *folder, struct drawing *figure, const struct medium_row *medium, int status,
                         struct text *log)
{
    figure->failure = (struct error){.message = ""};
    read_output(folder, figure, medium->suffix, &figure->picture);
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM)
        error_set(&figure->failure, "gnuplot took more than %d s", SECONDS_MOST);
    else if (WIFSIGNALED(status))
        error_set(&figure->failure, "gnuplot was ended by a signal: %s", strsignal(WTERMSIG(status)));
    else if (status || !holds(&figure->picture, medium->start) || !holds(&figure->picture, medium->end))
        error_set(&figure->failure, "gnuplot failed: %s", log->length ? last_line(log) : "it gave no reason");
    if (*figure->failure.message)
        text_free(&figure->picture);
    utf8_make_printable(figure->failure.message);
}

/* False if there is no gnuplot. */
static bool finish(const char *folder, const struct batch *batch, const struct medium_row *medium)
{
    struct text log = {0};
    int status = program_wait(batch->child);

    read_output(folder, batch->figures, ".log", &log);

    bool found = !WIFEXITED(status) || WEXITSTATUS(status) != PROGRAM_NOT_FOUND || log.length;

    for (size_t i = 0; found && i < batch->count; i++)
        take_picture(folder, &batch->figures[i], medium, status, &log);
    text_free(&log);
    return found;
}

/* Draws the figures that have no picture yet, `size` to a process. Either all lack one, or `size` is 1. */
static bool draw_in(const char *folder, struct figures *figures, size_t size)
{
    struct batch batches[AT_ONCE] = {{0}};
    bool found = true;

    for (size_t turn = 0, next = 0, idle = 0; idle < AT_ONCE; turn++) {
        struct batch *batch = &batches[turn % AT_ONCE];

        if (batch->child > 0)
            found &= finish(folder, batch, &media[figures->medium]);
        while (next < figures->count && figures->items[next].picture.length)
            next++;
        *batch = (struct batch){.count = figures->count - next < size ? figures->count - next : size};
        if (!found || !batch->count) {
            idle++;
            continue;
        }
        batch->figures = &figures->items[next];
        next += batch->count;
        start(folder, batch);
    }
    return found;
}

bool gnuplot_draw(struct figures *figures)
{
    char folder[PATH_MAX];
    struct error error = {.message = ""};
    size_t size = (figures->count + AT_ONCE - 1) / AT_ONCE;
    bool found = true;

    if (scratch_make(folder, "report", &error) == 0) {
        /* One failure ends a batch, so its figures are drawn again alone, and only the culprit is lost. */
        if (folder_write(folder, figures, &error) == 0)
            found = draw_in(folder, figures, size < BATCH_MOST ? size : BATCH_MOST) &&
                    (size == 1 || draw_in(folder, figures, 1));
        scratch_remove(folder);
    }
    for (size_t i = 0; *error.message && i < figures->count; i++)
        figures->items[i].failure = error;
    return found;
}
