#include "cli/baseline.h"

#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "analysis/verdicts/compare.h"
#include "cli/commands.h"
#include "cli/interim.h"
#include "cli/print/verdicts.h"

/* Of the run that holds the rounds so far, which is in the set only while it is judged. */
enum { SIDE_INTERIM = SIDE_NEW + 1 };

/* With a baseline like this no run could pass, which should not cost a run to find out. */
static int refuse_useless_baseline(const struct baseline *baseline, struct error *error)
{
    bool any_whole = false;

    FOR_EACH (const struct packed_run, run, baseline->set.runs, baseline->old_count) {
        if (card_is_nameless(&(struct card){&run->origin, run, 1, SIDE_OLD}))
            return error_set(error, "%s", run->damage);
        any_whole |= !run_is_partial(run, error);
    }
    return any_whole ? 0 : -1;
}

static bool has_other_selection(const struct baseline *baseline, const struct selection *selection)
{
    struct text ours = {0};
    bool differs = false;

    selection_describe(selection, &ours);
    FOR_EACH (const struct packed_run, run, baseline->set.runs, baseline->old_count)
        differs |= !run->damage && !same_string(run_fact_words(&baseline->set, run, "selection"), text_string(&ours));
    text_free(&ours);
    return differs;
}

int baseline_open(struct baseline *baseline, const struct run_options *options, struct accept_list *accept)
{
    struct verdict_options *rules = &baseline->judging.options;
    struct error error;

    *baseline = (struct baseline){.path = options->baseline, .judging = options->judging};
    if (run_set_read(&baseline->set, &baseline->path, 1, SIDE_OLD, &error) != 0 ||
        run_set_seal(&baseline->set, &error) != 0)
        return complain_about_input(&error);
    baseline->old_count = baseline->set.run_count;
    if (refuse_useless_baseline(baseline, &error) != 0)
        return complain(EXIT_USAGE, "the baseline cannot be used: %s", error.message);
    rules->accept = accept;
    rules->strict = options->strict;
    rules->new_covers = options->all_devices ? COVERS_NODE : COVERS_ITS_CARDS;
    rules->new_chooses_cases = has_other_selection(baseline, &options->selection);
    return run_set_reopen(&baseline->set) ? EXIT_FINE : complain(EXIT_NO_VERDICT, "out of memory");
}

void baseline_free(struct baseline *baseline)
{
    run_set_free(&baseline->set);
}

static bool are_one_file(const char *path, const char *other_path)
{
    struct stat one, other;

    return !same_string(path, "-") && !same_string(other_path, "-") && stat(path, &one) == 0 &&
           stat(other_path, &other) == 0 && one.st_dev == other.st_dev && one.st_ino == other.st_ino;
}

/* Otherwise a run that fails would be the next one's baseline, and that one would pass. */
int baseline_check_output(const void *listener, size_t format, const char *path, struct error *error)
{
    const struct baseline *baseline = listener;
    char copy[PATH_MAX];

    FOR_EACH (const struct packed_run, run, baseline->set.runs, baseline->old_count)
        if (are_one_file(path, run->path))
            return error_set(error, "--%s would replace the baseline %s; choose another name", writers[format]->option,
                             run->path);
    SET_STRING(copy, path);
    if (format == WRITER_CSV && !same_string(path, "-") && are_one_file(dirname(copy), baseline->path))
        return error_set(error, "%s would become a part of the baseline %s; choose another folder", path,
                         baseline->path);
    return 0;
}

void baseline_take_row(void *listener, const struct row *row)
{
    struct baseline *baseline = listener;

    baseline->failed |= !interim_add_row(&baseline->set, *row, baseline->results_path, SIDE_NEW);
}

/* The baseline against the set's last run. */
static int judge_interim(const struct baseline *baseline, struct decision *decision, struct error *error)
{
    const struct run_set *set = &baseline->set;
    struct packed_run *runs = calloc(baseline->old_count + 1, sizeof *runs);
    struct verdict_options rules = baseline->judging.options;

    if (!runs)
        return error_no_memory(error);
    memcpy(runs, set->runs, baseline->old_count * sizeof *runs);
    runs[baseline->old_count] = set->runs[set->run_count - 1];
    runs[baseline->old_count].side = SIDE_NEW;
    rules.new_covers = COVERS_ITS_CARDS;

    int status = compare_judge(decision, set, runs, baseline->old_count + 1, &rules, error);

    free(runs);
    return status;
}

/* A family is judged by most of its cells, so they all get the same rounds. */
static void mark_family(struct schedule *schedule, const struct row_key *key)
{
    FOR_EACH (struct tally, tally, schedule->tallies, schedule->tally_count) {
        const struct traits *traits = &tally->cell->traits;

        tally->unsettled |= !tally->closed && traits->bound == key->bound && same_string(traits->family, key->family);
    }
}

int baseline_mark_worse(struct baseline *baseline, struct recording *recording, struct error *error)
{
    struct run_set *set = &baseline->set;
    struct decision decision = {0};

    baseline->failed = baseline->failed || !interim_add_run(set, recording, SIDE_INTERIM) ||
                       run_set_seal(set, error) != 0 || judge_interim(baseline, &decision, error) != 0;
    FOR_EACH (struct tally, tally, recording->schedule.tallies, recording->schedule.tally_count)
        tally->unsettled = false;
    FOR_EACH (const struct card_verdict, card, decision.cards, decision.card_count)
        FOR_EACH (const struct difference, row, card->differences, card->difference_count)
            if ((row->weight != CONCLUSION_FINE || row->unsettled) && difference_has_figures(row))
                mark_family(&recording->schedule, row->key);
    decision_free(&decision);
    if (baseline->failed)
        return error_no_memory(error);
    run_set_drop_last_run(set);
    baseline->failed = !run_set_reopen(set);
    return baseline->failed ? error_no_memory(error) : 0;
}

int baseline_give_verdict(struct baseline *baseline, FILE *file)
{
    const struct verdict_options *rules = &baseline->judging.options;
    struct run_set *set = &baseline->set;
    struct decision decision = {0};
    struct error error;
    int status;

    if (baseline->failed)
        return complain(EXIT_NO_VERDICT, "out of memory");
    if (set->run_count == baseline->old_count)
        return EXIT_NO_VERDICT;
    /* The verdict lists the entries that it did not use, whatever was needed on the way. */
    FOR_EACH (struct accept_entry, entry, rules->accept->entries, rules->accept->count)
        entry->used = false;
    if (run_set_seal(set, &error) != 0 || compare_judge(&decision, set, set->runs, set->run_count, rules, &error) != 0)
        status = complain_about_input(&error);
    else
        status = judging_finish(&baseline->judging, &comparison_form, &decision, file);
    decision_free(&decision);
    return status;
}
