#include "libmemlens/src/shape.h"

#include <math.h>
#include <stdlib.h>

/* More than any GPU can address, yet small enough that a sum of a few spans cannot overflow. */
#define SPAN_MOST ((uint64_t)1 << 48)

/* A buffer under this size may share every unit of the probe with its neighbours. */
enum { SMALL_BYTES = 4 * PROBE_UNIT_BYTES };

_Static_assert((int)SHAPE_AXES == (int)MEMLENS_AXES_MOST, "a shape must hold every axis of a buffer");

static int by_stride(const void *left, const void *right)
{
    const struct memlens_axis *a = left, *b = right;

    return (a->stride > b->stride) - (a->stride < b->stride);
}

/* Repeats that overlap, or leave no whole sector out, make one longer run. */
static void add_axis(struct shape *shape, uint64_t count, uint64_t stride)
{
    uint64_t span = shape_span(shape);

    if (shape->axes ? stride < span : stride <= whole_sectors(span)) {
        *shape = (struct shape){shape->base, .run = span + (count - 1) * stride};
        return;
    }
    shape->counts[shape->axes] = count;
    shape->strides[shape->axes++] = stride;
}

bool shape_of(const struct memlens_buffer *buffer, struct shape *shape)
{
    struct memlens_axis axes[MEMLENS_AXES_MOST];
    size_t used = 0;

    *shape = (struct shape){(uintptr_t)buffer->base, .run = buffer->bytes};
    if (!buffer->bytes || buffer->bytes > SPAN_MOST)
        return false;
    for (const struct memlens_axis *axis = buffer->axes; axis < buffer->axes + MEMLENS_AXES_MOST; axis++) {
        uint64_t stride = axis->stride < 0 ? -(uint64_t)axis->stride : (uint64_t)axis->stride;

        if (axis->count < 2 || !stride)
            continue;
        if (axis->count - 1 > SPAN_MOST / stride)
            return false;
        if (axis->stride < 0)
            shape->base -= (axis->count - 1) * stride;
        axes[used++] = (struct memlens_axis){axis->count, (ptrdiff_t)stride};
    }
    qsort(axes, used, sizeof *axes, by_stride);
    for (size_t i = 0; i < used; i++)
        add_axis(shape, axes[i].count, (uint64_t)axes[i].stride);
    shape->bytes = whole_sectors(shape->run);
    for (uint32_t axis = 0; axis < shape->axes; axis++)
        shape->bytes *= shape->counts[axis];
    return shape->base + shape_span(shape) > shape->base;
}

uint64_t shape_span(const struct shape *shape)
{
    uint64_t span = shape->run;

    for (uint32_t axis = 0; axis < shape->axes; axis++)
        span += (shape->counts[axis] - 1) * shape->strides[axis];
    return span;
}

struct shape shape_leading(const struct shape *shape, double share)
{
    struct shape part = *shape;

    part.bytes = (uint64_t)ceil((double)shape->bytes * fmin(share, 1));
    return part;
}

static uint64_t units_in(const struct shape *shape)
{
    return (shape->bytes + PROBE_UNIT_BYTES - 1) / PROBE_UNIT_BYTES;
}

static int ascending(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;

    return (a > b) - (a < b);
}

/* Buffers may overlap, and a second load from one unit would find what the first has brought in. */
static uint32_t drop_neighbours(uint64_t *addresses, uint32_t count)
{
    uint32_t kept = 0;

    qsort(addresses, count, sizeof *addresses, ascending);
    for (uint32_t i = 0; i < count; i++)
        if (!kept || addresses[i] / PROBE_UNIT_BYTES != addresses[kept - 1] / PROBE_UNIT_BYTES)
            addresses[kept++] = addresses[i];
    return kept;
}

/* The probe also reads in the other half of a sample's unit, which memory checkers report if it is outside. */
static bool stays_inside(const struct shape *shape, uint64_t address)
{
    uint64_t unit = address / PROBE_UNIT_BYTES * PROBE_UNIT_BYTES;

    return unit >= shape->base && unit + PROBE_UNIT_BYTES <= shape->base + shape_span(shape);
}

/* One sector, at random, from each of as many equal parts as there are samples. */
uint32_t shapes_sample(const struct shape *shapes, size_t count, uint32_t most, uint64_t *addresses)
{
    uint64_t units = 0, passed = 0;

    for (size_t i = 0; i < count; i++)
        units += units_in(&shapes[i]);

    uint32_t samples = units < most ? (uint32_t)units : most, drawn = 0;

    for (uint32_t sample = 0; sample < samples; sample++) {
        uint64_t first = units * sample / samples, end = units * (sample + 1) / samples;
        uint64_t unit = first + scramble_below(1, sample, (uint32_t)(end - first));

        for (; unit >= passed + units_in(shapes); shapes++)
            passed += units_in(shapes);

        uint64_t offset = (unit - passed) * PROBE_UNIT_BYTES, left = whole_sectors(shapes->bytes - offset);
        uint32_t sectors = (uint32_t)(left < PROBE_UNIT_BYTES ? left : PROBE_UNIT_BYTES) / SECTOR_BYTES;

        offset += (uint64_t)scramble_below(2, sample, sectors) * SECTOR_BYTES;
        addresses[drawn] = shape_address(shapes, offset) / sizeof(uint32_t) * sizeof(uint32_t);
        drawn += shapes->bytes < SMALL_BYTES || stays_inside(shapes, addresses[drawn]);
    }
    return drop_neighbours(addresses, drawn);
}
