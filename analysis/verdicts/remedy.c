#include "analysis/verdicts/remedy.h"

#include <libgen.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/verdicts/facts.h"
#include "base/table/csv.h"

static const char *remedy_for_doubt(const struct difference *row)
{
    if (row->key->fact && row->status != STATUS_PASS)
        return "Check that NVML works, as by nvidia-smi";
    if (row->key->fact) /* a note is MPS's excuse; without one, the card's own doubt has the remedy */
        return *row->note ? "Measure again without MPS" : "";
    if (row->status == STATUS_SKIP)
        return "Give it the memory or permission that it lacked, and measure again";
    return difference_has_figures(row) ? "Measure again on an idle node, or in more rounds, as run --baseline does"
                                       : "Measure again, and reset the GPU if it recurs";
}

static const char *remedy_for_figures(enum bound bound, enum blame blame)
{
    if (bound == BOUND_PEER)
        return "Reset the GPUs, and check the links between them";
    if (blame == BLAME_NODE)
        return "Look for another job, a changed BIOS or kernel setting or failed hardware on the node, and reboot it";
    return depends_on_host(bound) ? "Reseat the card, and check its slot and NUMA node"
                                  : "Check the card's cooling and reset it, and return it if it stays slow";
}

const char *remedy_for(const struct cause *cause)
{
    const struct difference *row = cause->rows ? cause->rows[0] : NULL;
    const struct fact_rule *rule = row && row->key->fact ? fact_rule_named(row->key->fact) : NULL;

    if (*cause->remedy || !row || cause->weight == CONCLUSION_FINE)
        return cause->remedy;
    if (cause->weight == CONCLUSION_NO_VERDICT)
        return remedy_for_doubt(row);
    if (cause->blame == BLAME_SOFTWARE)
        return row->was_so ? "Report it to the vendor, and try another driver or accept it"
                           : "Hold or roll the software back, or accept the change";
    if (rule)
        return rule->remedy;
    if (row->change == CHANGE_MISSING)
        return row->key->row_class == CLASS_FACT ? "Measure it, or reboot the node if it has lost the card"
                                                 : "Measure again with the same memlens and selection";
    return difference_has_figures(row) ? remedy_for_figures(row->key->bound, cause->blame)
                                       : "Reset the GPU, and return it if that does not help";
}

/* The part of an id that starts at `at`, with the slash that ends it. */
static size_t part_length(const char *id, size_t at)
{
    size_t length = strcspn(id + at, "/");

    return length + (id[at + length] == '/');
}

struct branch {
    struct text heads, tail;
    size_t head_count;
};

/*
 * A regular expression for just these sorted, distinct ids from `at` on, up to which they agree. Parts that are
 * followed by the same things are named together, so that hundreds of cells fit a line.
 */
// NOLINTNEXTLINE(misc-no-recursion): as deep as an id has parts, which the caller limits
static void append_pattern(const char *const *ids, size_t count, size_t at, struct text *out)
{
    struct branch *branches = calloc(count, sizeof *branches);
    size_t branch_count = 0;
    bool may_end = false;

    out->failed |= !branches;
    for (size_t start = 0, end = 0; branches && start < count; start = end) {
        size_t length = part_length(ids[start], at);
        bool last = !length || ids[start][at + length - 1] != '/';
        struct branch *branch = branches;
        struct text tail = {0};

        for (end++; !last && end < count && strncmp(ids[start] + at, ids[end] + at, length) == 0;)
            end++;
        may_end |= !length;
        if (!length)
            continue;
        if (!last)
            append_pattern(ids + start, end - start, at + length, &tail);
        while (branch < branches + branch_count && !same_string(branch->tail.data, tail.data))
            branch++;
        text_append(&branch->heads, branch->head_count++ ? "|" : "");
        text_append_escaped(&branch->heads, ids[start] + at, length, ".[]()*+?{}|^$\\");
        out->failed |= tail.failed || branch->heads.failed;
        text_free(&branch->tail);
        branch->tail = tail;
        branch_count += branch == branches + branch_count;
    }
    text_append(out, branch_count > 1 || may_end ? "(" : "");
    FOR_EACH (struct branch, branch, branches, branch_count) {
        text_printf(out, branch->head_count > 1 ? "%s(%s)%s" : "%s%s%s", branch == branches ? "" : "|",
                    text_string(&branch->heads), text_string(&branch->tail));
        text_free(&branch->heads);
        text_free(&branch->tail);
    }
    text_append(out, may_end ? ")?" : branch_count > 1 ? ")" : "");
    free(branches);
}

static int by_string(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

/* The preset and the axes of fact/selection, as options. They reach cells that no preset has. */
static void append_selection(const char *selection, struct text *out)
{
    char term[4096];

    while (list_next(&selection, ' ', term, sizeof term) && strchr(term, '=') && !starts_with(term, "filter=")) {
        size_t length = strspn(term, "abcdefghijklmnopqrstuvwxyz0123456789-");

        if (term[length] != '=')
            return;
        text_printf(out, " --%.*s ", (int)length, term);
        text_append_shell_word(out, term + length + 1);
    }
}

static void append_cases(const char **ids, size_t count, const char *selection, struct text *out)
{
    enum { NAMED_MOST = 2 };
    struct text pattern = {0};

    if (count <= NAMED_MOST || !starts_with(selection, "preset=")) {
        for (size_t i = 0; i < count; i++) {
            text_append(out, " --case ");
            text_append_shell_word(out, ids[i]);
        }
        return;
    }
    text_append(&pattern, "^");
    append_pattern(ids, count, 0, &pattern);
    text_append(&pattern, "$");
    append_selection(selection, out);
    text_append(out, " --filter ");
    text_append_shell_word(out, text_string(&pattern));
    out->failed |= pattern.failed;
    text_free(&pattern);
}

static void append_trial_command(const struct card_verdict *card, struct text *out)
{
    char library[PATH_MAX];

    SET_STRING(library, run_fact_words(card->decision->set, card->card->runs, "driver_library"));
    text_append(out, "memlens drivers ");
    text_append_shell_word(out, dirname(library));
}

void append_rerun_command(const struct card_verdict *card, const struct cause *cause, struct text *out)
{
    enum { ID_BYTES_MOST = 256 }; /* no case has a longer one */
    const struct row_key *key = cause->rows ? cause->rows[0]->key : NULL;
    const char **ids = key ? calloc(cause->row_count, sizeof *ids) : NULL;
    size_t count = 0;

    out->failed |= key && !ids;
    if (!ids || (key->row_class == CLASS_FACT && !key->fact)) {
        free(ids);
        return;
    }
    if (card->decision->of_trial && (!key->fact || cause->blame == BLAME_SOFTWARE))
        append_trial_command(card, out);
    else
        text_append(out, key->fact ? "memlens health" : "memlens run");
    if (*card->device) {
        text_append(out, " --device ");
        text_append_shell_word(out, card->device);
    }
    for (size_t i = 0; !key->fact && i < cause->row_count; i++)
        ids[i] = cause->rows[i]->key->case_id;
    if (!key->fact)
        qsort(ids, cause->row_count, sizeof *ids, by_string);
    for (size_t i = 0; !key->fact && i < cause->row_count; i++)
        if ((!count || !same_string(ids[count - 1], ids[i])) && strlen(ids[i]) < ID_BYTES_MOST)
            ids[count++] = ids[i];
    append_cases(ids, count, run_fact_words(card->decision->set, card->card->runs, "selection"), out);
    free(ids);
}

static void append_allowance(const struct difference *row, struct text *out)
{
    if (difference_has_figures(row))
        text_printf(out, "%.0f%%", ceil(100 * loss_of(row->key->scale, row->level - row->expected_level)));
    else if (row->change == CHANGE_MISSING)
        text_append(out, "missing");
    else if (row->status == STATUS_PASS)
        text_printf(out, "value=%s", row->got);
    else
        text_append(out, status_names[row->status]);
}

static void append_accept_line(const struct difference *row, struct text *line)
{
    struct text fields[3] = {0};

    text_append_escaped(&fields[0], row->key->case_id, strlen(row->key->case_id), "*?[\\#");
    text_append_escaped(&fields[1], row->key->metric, strlen(row->key->metric), "*?[\\");
    append_allowance(row, &fields[2]);
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        csv_append_text(line, text_string(&fields[i]));
        text_append(line, ",");
        line->failed |= fields[i].failed;
        text_free(&fields[i]);
    }
    csv_append_text(line, row->topic);
    text_append(line, "\n");
}

void append_accept_file(const struct decision *decision, struct text *out)
{
    struct names lines = {0};
    struct text line = {0};

    FOR_EACH (const struct card_verdict, card, decision->cards, decision->card_count) {
        FOR_EACH (const struct difference, row, card->differences, card->difference_count) {
            if (row->weight != CONCLUSION_FINDING)
                continue;
            text_clear(&line);
            append_accept_line(row, &line);
            out->failed |= line.failed || names_add(&lines, text_string(&line)) == NO_NAME;
        }
    }
    text_append(out, "case,metric,allow,reason\n");
    for (size_t i = 0; i < lines.count; i++)
        text_append(out, lines.strings[i]);
    text_free(&line);
    names_free(&lines);
}
