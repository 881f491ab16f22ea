#include "analysis/verdicts/moves.h"

/* The cells of one drift cross their limits on different nights. */
static bool is_alike(const struct move *a, const struct move *b)
{
    return a->gradual == b->gradual &&
           (a->gradual ? a->earliest < b->last && b->earliest < a->last : a->first == b->first) && a->span == b->span &&
           a->worse == b->worse && a->sort == b->sort && same_string(a->title, b->title);
}

struct move *series_add_move(struct series *series, struct move like, size_t key)
{
    size_t at = series->move_count;

    while (at && !is_alike(&series->moves[at - 1], &like))
        at--;
    if (!at) {
        like.title = names_keep(&series->words, like.title);
        if (!like.title || !MAKE_ROOM(series->moves, series->move_count))
            return NULL;
        series->moves[series->move_count++] = like;
        at = series->move_count;
    }

    struct move *move = &series->moves[at - 1];

    move->first = like.first < move->first ? like.first : move->first;
    move->last = like.gradual && like.last > move->last ? like.last : move->last;
    if (key == NO_NAME)
        return move;
    if (!MAKE_ROOM(move->keys, move->key_count))
        return NULL;
    move->keys[move->key_count++] = (uint32_t)key;
    return move;
}
