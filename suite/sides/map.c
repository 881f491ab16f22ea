/* That libmemlens's map of L2's sides is right, harms nothing, and is not given for memory that has none. */
#include <string.h>

#include "libmemlens/src/clock.h"
#include "libmemlens/src/side_rule.h"
#include "suite/common/contents.h"
#include "suite/common/sides.h"

enum { TIMINGS = 15, PAGES_SHOWN = 64 };

struct subject {
    struct input input; /* named for a kind of memory */
    size_t bytes;
};

/* The time that it took, the rule within a page, and the sides of the multiprocessors and of the first pages. */
static void write_map(struct finding *finding, struct memlens_side_map map, size_t pages, double seconds)
{
    struct text words = {0};

    text_printf(&words, "ms=%.1f mask=%x multiprocessors=", seconds * 1e3, map.mask);
    for (uint32_t i = 0; i < map.multiprocessor_count; i++)
        if (map.multiprocessors[i] != MEMLENS_NO_SIDE)
            text_printf(&words, "%d", map.multiprocessors[i]);
    text_append(&words, " pages=");
    for (size_t i = 0; i < pages && i < PAGES_SHOWN; i++)
        text_printf(&words, "%d", map.pages[i]);
    SET_STRING(finding->text, text_string(&words));
    text_free(&words);
}

/* Each chunk is judged by its own time alone, at another word than the map has seen. False after ending the case. */
static bool count_misjudged(struct trial *t, struct memlens_side_map map, const char *buffer, size_t chunks,
                            size_t *misjudged)
{
    struct gpu_tools *tools = trial_tools(t);
    uint64_t *words = trial_allocate(t, chunks * sizeof *words);
    struct timed_atomic *times = trial_allocate(t, chunks * sizeof *times);
    struct side_rule rule;

    if (t->ended || !sides_went(t, side_rule_learn(tools, &rule), tools->failure))
        return false;
    for (size_t i = 0; i < chunks; i++)
        words[i] = (uintptr_t)buffer + i * MEMLENS_CHUNK_BYTES +
                   scramble_below(2, i, MEMLENS_CHUNK_BYTES / sizeof(uint32_t)) * sizeof(uint32_t);
    if (!trial_tools_ok(t, time_atomics(tools, words, chunks, TIMINGS, times)))
        return false;
    for (size_t i = 0; i < chunks; i++) {
        if (!times[i].cycles)
            return trial_skip(t, "some multiprocessors are busy");
        *misjudged += side_rule_judge(&rule, times[i]) != memlens_sides_at(map, (const void *)words[i]);
    }
    expect_that(t, "multiprocessors", memcmp(rule.sides, map.multiprocessors, map.multiprocessor_count) == 0,
                "expected a second survey to find each multiprocessor on the same side");
    return true;
}

static void map_agrees(struct trial *t)
{
    const struct subject *subject = trial_input(t);
    const struct buffer *buffer = trial_array(t, subject->input.name, subject->bytes);
    size_t chunks = subject->bytes / MEMLENS_CHUNK_BYTES, misjudged = 0;
    double start = clock_seconds();
    const struct memlens_sides *sides = buffer ? trial_sides(t, buffer->device, subject->bytes) : NULL;
    double seconds = clock_seconds() - start;

    if (!sides || !count_misjudged(t, memlens_sides_for_host(sides), buffer->device, chunks, &misjudged))
        return;
    t->outcome->conditions.bytes = (double)subject->bytes;
    if (!expect_that(t, "chunks", !misjudged, "expected no chunk to be misjudged, got %zu of %zu", misjudged, chunks))
        return;

    struct finding *finding = outcome_finding(t->outcome, "chunks", CLASS_EXPECTATION);

    if (finding)
        write_map(finding, memlens_sides_for_host(sides), subject->bytes / MEMLENS_PAGE_BYTES, seconds);
}

static const struct subject mapped[] = {
    {{"device", 0}, 2 * GIB}, {{"pool", NEEDS_POOLS}, 64 * MIB}, {{"vmm", NEEDS_VMM}, 64 * MIB}};

const struct check sides_map = {
    .id = "sides/map",
    .claim = "The map gives every chunk the side that the least of 15 timings of that chunk gives.",
    .source = "memlens_sides_create",
    .strength = CLASS_EXPECTATION,
    .needs = NEEDS_GPU,
    .run = map_agrees,
    INPUTS(mapped),
};

/* The part that is mapped begins and ends inside a chunk. */
static void keeps_contents(struct trial *t)
{
    const size_t bytes = 6 * MIB, margin = 1000;
    const struct contents contents = {.seed = 1};
    const struct buffer *buffer = trial_array(t, "device", bytes);
    uint64_t wrong;

    if (buffer && buffer_write(t, buffer, bytes, contents) &&
        trial_sides(t, (char *)buffer->device + margin, bytes - 2 * margin) &&
        buffer_check(t, buffer, bytes, contents, &wrong))
        expect_that(t, "contents", !wrong, "expected no change, but word %llu has changed",
                    (unsigned long long)wrong - 1);
}

const struct check sides_contents = {
    .id = "sides/contents",
    .claim = "Mapping a buffer leaves its contents as they were.",
    .source = "memlens_sides_create",
    .needs = NEEDS_GPU,
    .run = keeps_contents,
};

static void refuses(struct trial *t)
{
    const struct subject *subject = trial_input(t);
    const struct buffer *buffer = trial_buffer(t, subject->input.name, subject->bytes);
    struct memlens_sides *sides = NULL;

    if (buffer)
        expect_equal(t, "status", memlens_sides_create(buffer->device, subject->bytes, NULL, &sides, NULL),
                     MEMLENS_INVALID_ARGUMENT);
    memlens_sides_destroy(sides);
}

static const struct subject refused[] = {{{"pinned", 0}, 2 * MIB}, {{"managed", NEEDS_MANAGED}, 2 * MIB}};

const struct check sides_refused = {
    .id = "sides/refused",
    .claim = "Memory that is on the host, or may move there, gets no map.",
    .source = "memlens_sides_create, cuPointerGetAttributes",
    .needs = NEEDS_GPU,
    .run = refuses,
    INPUTS(refused),
};
