#include "analysis/verdicts/series_answers.h"

#include <stddef.h>
#include <stdlib.h>

#include "analysis/verdicts/facts.h"

/* What one night says. */
struct answer {
    const char *words; /* NULL if it says nothing either way */
    const struct entry *entry;
};

static bool is_impossible(const struct entry *entry)
{
    return entry && entry->marks & MARK_IMPOSSIBLE;
}

/* NULL for a row that is new and passes. */
static const char *row_title(struct answer old, struct answer new, bool *worse)
{
    static const char *const titles[STATUS_COUNT] = {
        "passing again", "newly skipped", "newly known", "newly warning", "newly failing", "ending in an error",
    };
    int was = old.entry ? old.entry->status : STATUS_SKIP, is = new.entry ? new.entry->status : STATUS_SKIP;

    *worse = is > was || is_impossible(new.entry);
    if (is_impossible(new.entry))
        return "impossible figures";
    if (!new.entry)
        return was == STATUS_PASS ? "missing" : was == STATUS_SKIP ? NULL : "no longer reported";
    if (!old.entry && !*worse)
        return NULL;
    return is == was ? "changed answers" : titles[is];
}

/* `fact` is the name of the fact that the answers are to, or NULL for the row of another class. */
static bool note_change(struct series *series, struct move move, struct answer old, struct answer new, const char *fact,
                        size_t key)
{
    const struct fact_rule *rule = fact ? fact_rule_named(fact) : NULL;

    move.sort = fact ? MOVE_FACT : MOVE_ANSWERS;
    move.worse = rule && fact_is_worse(rule, new.words, old.words);
    move.title = fact ? fact : row_title(old, new, &move.worse);
    move.key = key == NO_NAME ? NULL : &series->set->keys[key];
    move.old = old.words;
    move.new = new.words;
    if (!move.title || (!fact && !move.worse && move.span == SPAN_BRIEF))
        return true;
    return series_add_move(series, move, key) != NULL;
}

static bool follow(struct series *series, const struct answer *answers, const char *fact, size_t key)
{
    struct answer usual = {0};
    bool fine = true;

    for (size_t night = 0; fine && night < series->night_count; night++) {
        struct answer answer = answers[night];

        if (!usual.words)
            usual = answer;
        if (!answer.words || same_answer(answer.words, usual.words))
            continue;

        struct move move = {.first = night, .earliest = night};
        size_t held = 0, next = night;

        for (; next < series->night_count && held < LASTING_NIGHTS; next++) {
            if (answers[next].words && !same_answer(answers[next].words, answer.words))
                break;
            held += answers[next].words != NULL;
            move.last = answers[next].words ? next : move.last;
        }
        move.span = held == LASTING_NIGHTS ? SPAN_LASTING : next == series->night_count ? SPAN_RECENT : SPAN_BRIEF;
        fine = note_change(series, move, usual, answer, fact, key);
        usual = move.span == SPAN_LASTING ? answer : usual;
        night = move.last;
    }
    return fine;
}

static bool follow_origins(struct series *series, struct answer *answers)
{
    static const struct {
        const char *name;
        size_t offset;
    } columns[] = {
        {"driver", offsetof(struct origin, driver)}, {"toolkit", offsetof(struct origin, toolkit)},
        {"gpu", offsetof(struct origin, gpu)},       {"gpu_uuid", offsetof(struct origin, gpu_uuid)},
        {"host", offsetof(struct origin, host)},     {"arch", offsetof(struct origin, arch)},
    };
    bool fine = true;

    for (size_t i = 0; fine && i < COUNT_OF(columns); i++) {
        for (size_t night = 0; night < series->night_count; night++) {
            const void *column = (const char *)&series->nights[night].run->origin + columns[i].offset;

            answers[night] = (struct answer){*(const char *const *)column, NULL};
        }
        fine = follow(series, answers, columns[i].name, NO_NAME);
    }
    return fine;
}

bool series_find_answers(struct series *series)
{
    const struct run_set *set = series->set;
    struct answer *answers = calloc(series->night_count, sizeof *answers);
    bool fine = answers && follow_origins(series, answers);
    struct error why;

    for (size_t i = 0; fine && i < set->key_count; i++) {
        const struct row_key *key = &set->keys[i];
        bool is_fact = key->row_class == CLASS_FACT;

        if (is_fact && !fact_describes_machine(key))
            continue;
        for (size_t night = 0; night < series->night_count; night++) {
            const struct packed_run *run = series->nights[night].run;
            const struct entry *entry = run_entry(run, i);
            bool silent = is_fact ? !entry || entry->status != STATUS_PASS : !entry && run_is_partial(run, &why);

            answers[night] = (struct answer){silent                 ? NULL
                                             : is_impossible(entry) ? "impossible"
                                                                    : entry_words(entry),
                                             entry};
        }
        fine = follow(series, answers, key->fact, i);
    }
    free(answers);
    return fine;
}
