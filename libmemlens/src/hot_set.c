#include "libmemlens/src/hot_set.h"

#include <math.h>
#include <stdlib.h>

bool hot_set_allocate(struct hot_set *hot, size_t count)
{
    *hot = (struct hot_set){calloc(count, sizeof *hot->buffers), calloc(count, sizeof *hot->order),
                            calloc(count, sizeof *hot->kept), count};
    for (size_t i = 0; hot->order && i < count; i++)
        hot->order[i] = i;
    return hot->buffers && hot->order && hot->kept;
}

void hot_set_free(struct hot_set *hot)
{
    free(hot->buffers);
    free(hot->order);
    free(hot->kept);
    *hot = (struct hot_set){0};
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
