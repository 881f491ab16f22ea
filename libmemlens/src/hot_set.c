#include "libmemlens/src/hot_set.h"

#include <math.h>
#include <stdlib.h>

/* Shares that are this close keep the same lines, for all that a timing can tell. */
#define SHARE_TOLERANCE 0.01

bool hot_set_allocate(struct hot_set *hot, size_t count)
{
    *hot = (struct hot_set){calloc(count, sizeof *hot->buffers), calloc(count, sizeof *hot->order),
                            calloc(count, sizeof *hot->worth), calloc(count, sizeof *hot->kept), count};
    for (size_t i = 0; hot->order && i < count; i++)
        hot->order[i] = i;
    return hot->buffers && hot->order && hot->worth && hot->kept;
}

void hot_set_free(struct hot_set *hot)
{
    free(hot->buffers);
    free(hot->order);
    free(hot->worth);
    free(hot->kept);
    *hot = (struct hot_set){0};
}

static int by_worth(const void *left, const void *right, void *context)
{
    const struct hot_set *hot = context;
    size_t i = *(const size_t *)left, j = *(const size_t *)right;
    const struct shape *a = &hot->buffers[i], *b = &hot->buffers[j];

    if (hot->worth[i] != hot->worth[j])
        return hot->worth[i] > hot->worth[j] ? -1 : 1;
    if (a->bytes != b->bytes)
        return a->bytes < b->bytes ? -1 : 1;
    return (a->base > b->base) - (a->base < b->base);
}

void hot_set_sort(struct hot_set *hot)
{
    qsort_r(hot->order, hot->count, sizeof *hot->order, by_worth, hot);
}

size_t hot_set_bytes(const struct hot_set *hot, size_t from, size_t to)
{
    size_t bytes = 0;

    for (size_t place = from; place < to; place++)
        bytes += hot->buffers[hot->order[place]].bytes;
    return bytes;
}

static struct extent extent_of(uint64_t base, uint64_t span, size_t hot_bytes)
{
    return (struct extent){(const void *)base, span, hot_bytes < span ? hot_bytes : span};
}

struct extent hot_set_extent(const struct hot_set *hot, size_t buffer)
{
    const struct shape *shape = &hot->buffers[buffer];

    return extent_of(shape->base, shape_span(shape), shape->bytes);
}

struct extent hot_set_hull(const struct hot_set *hot)
{
    uint64_t first = UINT64_MAX, end = 0;

    for (const struct shape *shape = hot->buffers; shape < hot->buffers + hot->count; shape++) {
        first = shape->base < first ? shape->base : first;
        end = shape->base + shape_span(shape) > end ? shape->base + shape_span(shape) : end;
    }
    return extent_of(first, end - first, hot_set_bytes(hot, 0, hot->count));
}

static double share_under_window(const struct shape *buffer, const struct memlens_setting *setting)
{
    double span = (double)shape_span(buffer), start = (double)(uintptr_t)setting->window_base - (double)buffer->base;
    double covered = fmin(start + (double)setting->window_bytes, span) - fmax(start, 0);

    return fmax(covered, 0) / span * setting->hit_ratio;
}

void hot_set_share_out(struct hot_set *hot, const struct choice *choice)
{
    double room = (double)choice->kept_bytes;

    for (size_t place = 0; place < hot->count; place++) {
        const struct shape *buffer = &hot->buffers[hot->order[place]];
        double *kept = &hot->kept[hot->order[place]];

        if (choice->method == MEMLENS_METHOD_WINDOW) {
            *kept = share_under_window(buffer, &choice->setting);
        } else {
            double taken = place < choice->first_kept ? 0 : fmin(room, (double)buffer->bytes);

            *kept = taken / (double)buffer->bytes;
            room -= taken;
        }
    }
}

/* A window starts where the lowest buffer under it does. */
bool hot_set_take_shares(struct hot_set *hot, const double *kept, struct choice *choice)
{
    uint64_t lowest = UINT64_MAX;
    double bytes = 0;

    for (size_t i = 0; i < hot->count; i++) {
        if (!(kept[i] >= 0 && kept[i] <= 1))
            return false;
        if (kept[i] > 0 && hot->buffers[i].base < lowest)
            lowest = hot->buffers[i].base;
        hot->worth[i] = kept[i];
        bytes += kept[i] * (double)hot->buffers[i].bytes;
    }
    choice->setting.window_base = choice->setting.window_bytes && bytes > 0 ? (const void *)lowest : NULL;
    choice->kept_bytes = choice->method > MEMLENS_METHOD_WINDOW ? (size_t)round(bytes) : 0;
    hot_set_sort(hot);
    hot_set_share_out(hot, choice);
    for (size_t i = 0; i < hot->count; i++)
        if (fabs(hot->kept[i] - kept[i]) > SHARE_TOLERANCE)
            return false;
    return true;
}
