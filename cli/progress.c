#include "cli/progress.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "libmemlens/src/clock.h"

enum { BAR_WIDTH = 20, SECONDS_BETWEEN_LINES = 5 };

static const char *const headline_kernels[HEADLINE_KERNELS] = {"read", "write", "copy", "triad"};

void progress_begin(struct progress *progress, const struct run_options *options, const struct machine *machine,
                    size_t total, size_t steps, bool silent)
{
    bool rows_to_stdout = options->outputs[WRITER_CSV] ? same_string(options->outputs[WRITER_CSV], "-") : !silent;

    *progress = (struct progress){
        .options = options,
        .machine = machine,
        /* Rows that go to the same terminal would run into the bar. */
        .on_terminal =
            isatty(STDERR_FILENO) && !same_string(getenv("TERM"), "dumb") && !(rows_to_stdout && isatty(STDOUT_FILENO)),
        .silent = silent,
        .steps = steps,
        .total = total,
        .start = clock_seconds(),
        .last_line = clock_seconds(),
    };
    if (silent)
        return;
    if (machine->gpu.state == GPU_READY)
        fprintf(stderr, "%zu case%s on %s, driver %s\n", total, plural(total), machine->gpu.name, machine->gpu.driver);
    else
        fprintf(stderr, "%zu case%s\n", total, plural(total));
}

static void clear_bar(const struct progress *progress)
{
    if (progress->on_terminal)
        fputs("\r\033[K", stderr);
}

void progress_step_starts(struct progress *progress, const struct cell *cell, size_t round)
{
    struct winsize window = {0};
    char bar[BAR_WIDTH + 1] = "", in_round[32] = "", step[CASE_ID_BYTES + 96], line[sizeof step + 32];
    size_t done = progress->steps_begun++;

    if (round)
        FORMAT_STRING(in_round, "round %zu: ", round);
    FORMAT_STRING(step, "%zu/%zu %s%s", done, progress->steps, in_round, cell->id);
    if (progress->on_terminal) {
        ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
        memset(bar, '#', done * BAR_WIDTH / progress->steps);
        FORMAT_STRING(line, "[%-*s] %s", BAR_WIDTH, bar, step);
        fprintf(stderr, "\r%.*s\033[K", window.ws_col ? window.ws_col - 1 : 79, line);
        fflush(stderr);
    } else if (!progress->silent && clock_seconds() - progress->last_line >= SECONDS_BETWEEN_LINES) {
        fprintf(stderr, "%s\n", step);
        progress->last_line = clock_seconds();
    }
}

void progress_say(const struct progress *progress, const char *format, ...)
{
    va_list arguments;

    clear_bar(progress);
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
}

void progress_add_round(struct progress *progress, size_t cells, double seconds_left)
{
    progress->steps += cells;
    if (cells == progress->worse_cells)
        return;
    progress->worse_cells = cells;
    progress_say(progress, "some figures look worse than the baseline: more rounds of %zu cell%s, for up to %.0f s",
                 cells, plural(cells), seconds_left);
}

static void keep_headline(struct progress *progress, const struct row *row)
{
    bool plain = starts_with(row->case_id, "bandwidth/") && same_string(row->memory, "device") &&
                 strstr(row->case_id, "/hint=none/size=2GiB") && !strstr(row->case_id, "/size=2GiB/");

    for (size_t i = 0; plain && i < HEADLINE_KERNELS; i++)
        if (same_string(row->kernel, headline_kernels[i]))
            progress->headlines[i] = row->value;
}

/* A passing row speaks only to say something unusual, such as that a listed defect is gone. */
void progress_row(struct progress *progress, const struct row *row, const char *accepted)
{
    if (progress->silent)
        return;
    if (accepted) {
        text_printf(&progress->notes, "accepted: %s [%s] %s: %s\n", row->case_id, row->metric,
                    status_names[row->status], accepted);
    } else if ((row->status == STATUS_KNOWN && !progress->options->summarised) ||
               (row->status == STATUS_PASS && *row->detail)) {
        text_printf(&progress->notes, "%s: %s [%s]: %s\n", row->status == STATUS_KNOWN ? "known" : "note", row->case_id,
                    row->metric, row->detail);
    } else if (row->status > STATUS_KNOWN) {
        clear_bar(progress);
        fprintf(stderr, "%s: %s [%s]: %s\n", status_names[row->status], row->case_id, row->metric, row->detail);
    }
    if (row->status == STATUS_PASS && !progress->options->summarised)
        keep_headline(progress, row);
}

static void print_rerun(const struct progress *progress, const struct cell *cell)
{
    struct text command = {0};

    append_case_command(&command, cell->id);
    if (progress->machine->gpu.ordinal)
        text_printf(&command, " --device %d", progress->machine->gpu.ordinal);
    clear_bar(progress);
    fprintf(stderr, "  rerun (add --in-process for a debugger): %s\n", text_string(&command));
    text_free(&command);
}

/* A skip that was accepted has become a pass. */
static void note_denial(struct progress *progress, const struct cell *cell, const struct outcome *outcome)
{
    FOR_EACH (const struct finding, finding, outcome->findings, outcome->count) {
        if (finding->status != STATUS_SKIP)
            continue;
        if (!progress->denied++ && !progress->silent)
            text_printf(&progress->first_denial, "%s: %s", cell->id, finding->detail);
        return;
    }
}

void progress_case_ends(struct progress *progress, const struct cell *cell, const struct outcome *outcome,
                        enum status status)
{
    const char *flags = outcome->conditions.flags;

    progress->done++;
    progress->cases[status]++;
    progress->measured += status == STATUS_PASS && cell->row_class == CLASS_MEASUREMENT;
    progress->disturbed += list_contains(flags, ' ', "throttled") || list_contains(flags, ' ', "shared-gpu");
    progress->unlocked += list_contains(flags, ' ', "unlocked");
    progress->without_gpu += needs_gpu(cell->needs) && progress->machine->gpu.state != GPU_READY;
    if (outcome->conditions.denied)
        note_denial(progress, cell, outcome);
    if (!progress->silent && status >= (progress->options->strict ? STATUS_KNOWN : STATUS_WARN))
        print_rerun(progress, cell);
}

static void print_headlines(const struct progress *progress)
{
    double peak = gpu_peak_bandwidth(&progress->machine->gpu);
    bool any = false;

    for (size_t i = 0; i < HEADLINE_KERNELS; i++) {
        if (progress->headlines[i] > 0) {
            fprintf(stderr, "%s%s %.0f", any ? ", " : "device memory, GB/s: ", headline_kernels[i],
                    progress->headlines[i]);
            any = true;
        }
    }
    if (any && peak > 0)
        fprintf(stderr, " (peak %.0f)", peak);
    if (any)
        fputc('\n', stderr);
}

void progress_end(struct progress *progress, const char *path)
{
    const char *doubt = progress->options->baseline ? "" : "no verdict: "; /* the comparison decides */

    clear_bar(progress);
    if (progress->silent)
        return;
    fputs(text_string(&progress->notes), stderr);
    text_free(&progress->notes);
    if (progress->without_gpu)
        fprintf(stderr, "GPU cases skipped (%zu): %s\n", progress->without_gpu, progress->machine->gpu.reason);
    if (progress->unlocked)
        fprintf(stderr, "%scases ran without their lock (%zu)\n", doubt, progress->unlocked);
    if (progress->denied)
        fprintf(stderr, "%scases skipped for want of room or permission (%zu), first %s\n", doubt, progress->denied,
                text_string(&progress->first_denial));
    text_free(&progress->first_denial);
    if (progress->disturbed)
        fprintf(stderr, "the GPU was throttled or shared in %zu of the cases; see the flags column\n",
                progress->disturbed);
    print_headlines(progress);
    if (progress->done < progress->total)
        fprintf(stderr, "stopped after %zu of ", progress->done);
    fprintf(stderr, "%zu case%s in %.1f s: %zu pass (%zu measured)", progress->total, plural(progress->total),
            clock_seconds() - progress->start, progress->cases[STATUS_PASS], progress->measured);
    for (enum status status = STATUS_SKIP; status < STATUS_COUNT; status++)
        if (progress->cases[status])
            fprintf(stderr, ", %zu %s", progress->cases[status], status_names[status]);
    fputs(progress->machine->gpu.state == GPU_READY ? "\n" : "; no GPU was measured\n", stderr);
    if (path)
        fprintf(stderr, "results: %s\n", path);
}
