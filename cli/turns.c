#include "cli/turns.h"

#include <stdlib.h>

#include "analysis/verdicts/compare.h"
#include "cli/commands.h"
#include "cli/interim.h"
#include "libmemlens/src/clock.h"

/* For each side and planned round, the cells that look different get so much time in more rounds. */
#define SECONDS_FOR_MORE_ROUNDS 2.5

struct turns {
    struct recording *const *sides;
    size_t count, rounds;
    size_t *steps_taken; /* by side */
    struct recording *current;
    struct error error;
};

static void give_turn(struct turns *turns, struct recording *side)
{
    runner_hand_over(&turns->current->runner, &side->runner);
    turns->current = side;
}

/* Each side goes first as often as any other. */
static size_t side_at(const struct turns *turns, size_t place)
{
    return (turns->rounds + place) % turns->count;
}

/* Gives each side its next round, or its cases up to the next round. Sets `any` if there were some. */
static int take_planned(struct turns *turns, bool round, bool *any)
{
    for (size_t place = 0; place < turns->count; place++) {
        struct recording *side = turns->sides[side_at(turns, place)];
        size_t *taken = &turns->steps_taken[side_at(turns, place)];

        for (size_t first = *taken; *taken < side->schedule.step_count; ++*taken) {
            const struct step *step = &side->schedule.steps[*taken];

            if ((step->tally != NULL) != round || (round && step->new_worker && *taken > first))
                break;
            *any = true;
            give_turn(turns, side);
            if (recording_take_step(side, step, &turns->error) != 0)
                return -1;
        }
    }
    return 0;
}

static int take_all_planned(struct turns *turns, size_t planned)
{
    for (bool any = true; any; turns->rounds++) {
        any = false;
        if (turns->rounds < planned)
            progress_say(&turns->current->progress, "round %zu of %zu", turns->rounds + 1, planned);
        if (take_planned(turns, true, &any) != 0 || take_planned(turns, false, &any) != 0)
            return -1;
    }
    turns->rounds--;
    return 0;
}

/* All sides measure the same cells, so that any two can be paired. Returns how many want a round. */
static size_t mark_cells(const struct turns *turns, const struct decision *decision)
{
    struct names ids = {0};
    size_t count = 0;

    FOR_EACH (const struct card_verdict, card, decision->cards, decision->card_count)
        FOR_EACH (const struct difference, row, card->differences, card->difference_count)
            if (row->unsettled)
                names_add(&ids, row->key->case_id);
    for (size_t i = 0; i < turns->count; i++) {
        FOR_EACH (struct tally, tally, turns->sides[i]->schedule.tallies, turns->sides[i]->schedule.tally_count) {
            tally->unsettled = !tally->closed && names_find(&ids, tally->cell->id) != NO_NAME;
            count += i == 0 && tally_wants_round(tally);
        }
    }
    names_free(&ids);
    return count;
}

static int find_unsettled(struct turns *turns, size_t *count)
{
    struct run_set set = {0};
    struct decision decision = {0};
    int status = 0;

    for (size_t i = 0; status == 0 && i < turns->count; i++)
        status = interim_add_run(&set, turns->sides[i], (int)i) ? 0 : error_no_memory(&turns->error);
    if (status == 0)
        status = run_set_seal(&set, &turns->error);
    if (status == 0)
        status = compare_judge_trial(&decision, &set, &turns->current->plan->options.judging.options, &turns->error);
    *count = status == 0 ? mark_cells(turns, &decision) : 0;
    decision_free(&decision);
    run_set_free(&set);
    return status;
}

static int take_another_round(struct turns *turns)
{
    for (size_t place = 0; place < turns->count; place++) {
        struct recording *side = turns->sides[side_at(turns, place)];

        give_turn(turns, side);
        runner_renew_worker(&side->runner);
        FOR_EACH (struct tally, tally, side->schedule.tallies, side->schedule.tally_count) {
            side->progress.steps += tally_wants_round(tally);
            if (tally_wants_round(tally) &&
                recording_take_step(side, &(struct step){tally->cell, tally, false}, &turns->error) != 0)
                return -1;
        }
    }
    turns->rounds++;
    return 0;
}

/* A round is begun only if one like the last would end in time, since half of one pairs nothing. */
static int take_more_rounds(struct turns *turns, double seconds)
{
    double end = clock_seconds() + seconds, last = 0;

    for (size_t count; clock_seconds() + last < end;) {
        double start = clock_seconds();

        if (find_unsettled(turns, &count) != 0)
            return -1;
        if (!count)
            break;
        if (last == 0)
            progress_say(&turns->current->progress, "more rounds of %zu cell%s that may differ, for up to %.0f s",
                         count, plural(count), seconds);
        if (take_another_round(turns) != 0)
            return -1;
        last = clock_seconds() - start;
    }
    return 0;
}

int record_in_turns(struct recording *const *recordings, size_t count)
{
    struct turns turns = {recordings, count, 0, calloc(count, sizeof *turns.steps_taken), recordings[count - 1],
                          {"", 0}};
    size_t planned = recordings[0]->schedule.tally_count ? planned_rounds(&recordings[0]->plan->options) : 0;
    int status = turns.steps_taken ? 0 : error_no_memory(&turns.error);
    size_t begun = 0;

    while (status == 0 && begun < count)
        status = recording_begin(recordings[begun++], &turns.error);
    if (status == 0)
        status = take_all_planned(&turns, planned);
    if (status == 0)
        status = take_more_rounds(&turns, SECONDS_FOR_MORE_ROUNDS * (double)(planned * count));
    give_turn(&turns, recordings[count - 1]);
    for (size_t i = 0; i < begun; i++) {
        status = recording_end(recordings[i], status, &turns.error);
        progress_end(&recordings[i]->progress, NULL);
    }
    free(turns.steps_taken);
    return status == 0 ? EXIT_FINE : complain(EXIT_NO_VERDICT, "%s", turns.error.message);
}
