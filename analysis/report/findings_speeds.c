/* Findings on bandwidth, latency and copies. They rest on sound figures only. */
#include <math.h>

#include "analysis/report/sections.h"

static void write_device_memory(struct document *doc, const struct subject *subject, struct results plain)
{
    const struct result *rate = results_last(
        FIRST_OF(WHERE(plain, DEVICE_MEMORY, NO(DATA), RANDOM_DATA), COPY_KERNEL, READ_KERNEL, TRIAD_KERNEL));
    double peak = fact_number(subject->run, "peak_bandwidth");

    if (!rate || !(rate->row->bytes >= 4 * fact_number(subject->run, "l2_bytes")))
        return;
    doc_finding(doc, TONE_NEUTRAL, "bandwidth");
    doc_line(doc, "In device memory, %s over %s reaches ", rate->row->kernel, size_of(rate).text);
    write_value(doc, rate);
    if (!isnan(peak))
        doc_words(doc, ", %.0f%% of the peak of %s GB/s", 100 * rate->row->value / peak, number_words(peak).text);
    doc_words(doc, ".");
    doc_close(doc);
}

static void write_compression(struct document *doc, const struct subject *subject, struct results plain)
{
    const struct result *uniform = results_last(FIRST_OF(WHERE(plain, UNIFORM_DATA), READ_KERNEL, COPY_KERNEL));
    const struct result *random =
        uniform ? FIND(plain, RANDOM_DATA, uniform->labels[AXIS_SIZE], uniform->labels[AXIS_KERNEL]) : NULL;

    if (!random)
        return;
    doc_finding(doc, TONE_NEUTRAL, "compression");
    doc_line(doc, "In compressible memory, %s over %s of uniform data reaches ", uniform->row->kernel,
             size_of(uniform).text);
    write_value(doc, uniform);
    doc_words(doc, ", against %s for random data.", value_words(random).text);
    if (uniform->row->value > fact_number(subject->run, "peak_bandwidth"))
        doc_words(doc, " It may exceed the peak, since compressed data moves fewer bytes.");
    doc_close(doc);
}

static void write_latency(struct document *doc, const struct subject *subject)
{
    struct results chases = WHERE(subject->figures, SOUND, CHASE_TOPIC, LATENCY_METRIC, GPU_AGENT);
    const struct result *latency = results_last(WHERE(chases, DEVICE_MEMORY, WARM_CACHE, L1_USED));
    const struct result *own = FIND(chases, SHARED_MEMORY), *other = FIND(chases, CLUSTER_MEMORY);

    if (!latency || !(latency->row->bytes >= 4 * fact_number(subject->run, "l2_bytes")))
        return;
    doc_finding(doc, TONE_NEUTRAL, "latency");
    doc_line(doc, "A dependent load from %s of device memory takes ", size_of(latency).text);
    write_value(doc, latency);
    doc_words(doc, ".");
    if (own && other)
        doc_words(doc,
                  " From a block’s own shared memory it takes %s, and from that of another block in its cluster %s.",
                  value_words(own).text, value_words(other).text);
    doc_close(doc);
}

/* The near figure that most exceeds that of an ordinary kernel. Both are NULL if none has one. */
struct contrast {
    const struct result *near, *ordinary;
};

static struct contrast widest_contrast(const struct subject *subject, const label *wanted)
{
    struct results near = results_where(WHERE(subject->by_side, SOUND, NEAR_SIDE, BANDWIDTH_METRIC), wanted);
    struct contrast widest = {0};

    for (size_t i = 0; i < near.count; i++) {
        const struct result *ordinary = FIND(results_like(subject->figures, near.items[i], AXIS_SIDE), SOUND);

        if (ordinary && (!widest.near || near.items[i]->row->value / ordinary->row->value >
                                             widest.near->row->value / widest.ordinary->row->value))
            widest = (struct contrast){near.items[i], ordinary};
    }
    return widest;
}

static void write_sides(struct document *doc, const struct subject *subject)
{
    struct contrast read = widest_contrast(subject, QUERY(BANDWIDTH_GROUP, READ_KERNEL));
    struct contrast write = widest_contrast(subject, QUERY(COST_TOPIC, WRITE_KERNEL));
    struct results chases = WHERE(subject->by_side, SOUND, CHASE_TOPIC, LATENCY_METRIC);
    const struct result *near = results_last(WHERE(chases, NEAR_SIDE));
    const struct result *far = near ? FIND(results_like(chases, near, AXIS_SIDE), FAR_SIDE) : NULL;

    doc_finding(doc, TONE_NEUTRAL, "L2’s sides");
    if (read.near) {
        doc_line(doc, "With each multiprocessor on its own side of L2, a read of %s reaches ", size_of(read.near).text);
        write_value(doc, read.near);
        doc_words(doc, ", against %s for an ordinary kernel.", value_words(read.ordinary).text);
    }
    if (write.near && !isnan(write.near->row->set_aside))
        doc_line(doc, "With %s set aside, near writes reach %s, and ordinary ones %s.",
                 size_words(write.near->row->set_aside).text, value_words(write.near).text,
                 value_words(write.ordinary).text);
    if (far)
        doc_line(doc, "A dependent load from %s takes %s on the near side, and %s on the far one.", size_of(far).text,
                 value_words(near).text, value_words(far).text);
    doc_close(doc);
}

static void write_cpu(struct document *doc, const struct subject *subject)
{
    struct results rates =
        WHERE(subject->figures, SOUND, BANDWIDTH_METRIC, CPU_AGENT, UNHINTED, ONE_THREAD, PAGEABLE_MEMORY);
    const struct result *rate = results_last(FIRST_OF(PREFER(rates, NEAR_NODE), COPY_KERNEL, READ_KERNEL));

    if (!rate || *subject->run->origin.gpu)
        return;
    doc_finding(doc, TONE_NEUTRAL, "CPU");
    doc_line(doc, "On one thread, %s over %s reaches ", rate->row->kernel, size_of(rate).text);
    write_value(doc, rate);
    doc_words(doc, ".");
    doc_close(doc);
}

/* One copy in each direction, of one size. */
struct round_trip {
    const struct result *there, *back;
};

/* Of the sizes that have both directions, the largest for a rate and the smallest for a time. NULLs if there is none.
 */
static struct round_trip round_trip_of(struct results copies)
{
    struct groups sizes = GROUP_BY(copies, AXIS_SIZE);
    struct round_trip found = {0};

    FOR_EACH (const struct results, size, sizes.items, sizes.count) {
        struct round_trip trip = {FIND(*size, FROM_HOST), FIND(*size, TO_HOST)};

        if (trip.there && trip.back && (!found.there || IS(trip.there, BANDWIDTH_METRIC)))
            found = trip;
    }
    return found;
}

static void write_round_trip(struct document *doc, const char *lead, struct results copies)
{
    struct round_trip trip = round_trip_of(copies);

    if (trip.there)
        doc_line(doc, "%s (%s): %s to the GPU and %s back.", lead, size_of(trip.there).text,
                 value_words(trip.there).text, value_words(trip.back).text);
}

static void write_transfers(struct document *doc, const struct subject *subject)
{
    struct results copies = WHERE(subject->host_transfers, SOUND, MEMCPY_METHOD);
    struct results pinned = WHERE(copies, FROM_PINNED, FROM_DEVICE, TO_PINNED, TO_DEVICE);
    struct results pageable = WHERE(copies, FROM_PAGEABLE, FROM_DEVICE, TO_PAGEABLE, TO_DEVICE);
    struct round_trip trip = round_trip_of(WHERE(pinned, BANDWIDTH_METRIC, ONE_WAY));

    if (!trip.there)
        return;
    doc_finding(doc, TONE_NEUTRAL, "transfer");
    doc_line(doc, "A copy of %s from pinned memory reaches the GPU at ", size_of(trip.there).text);
    write_value(doc, trip.there);
    doc_words(doc, " and comes back at ");
    write_value(doc, trip.back);
    if (!isnan(subject->link_rate))
        doc_words(doc, ": %.0f%% and %.0f%% of the link’s rate (%s)", 100 * trip.there->row->value / subject->link_rate,
                  100 * trip.back->row->value / subject->link_rate, subject->link);
    doc_words(doc, ".");
    write_round_trip(doc, "Both ways at once", WHERE(pinned, BANDWIDTH_METRIC, BOTH_WAYS));
    write_round_trip(doc, "While every other GPU copies too", WHERE(pinned, BANDWIDTH_METRIC, ALL_WAYS));
    write_round_trip(doc, "From pageable memory", WHERE(pageable, BANDWIDTH_METRIC, ONE_WAY));
    write_round_trip(doc, "One small copy and the wait for it", WHERE(pinned, LATENCY_METRIC, ONE_WAY));
    doc_close(doc);
}

static struct results plain_rates(const struct subject *subject)
{
    return WHERE(subject->with_uniform, SOUND, BANDWIDTH_GROUP, BANDWIDTH_METRIC, GPU_AGENT, UNHINTED, NO(ROUTE),
                 NO(SET_ASIDE), DEFAULT_ASIDE, WARM_CACHE, L1_USED);
}

void write_chief_speed_findings(struct document *doc, const struct subject *subject)
{
    write_device_memory(doc, subject, plain_rates(subject));
    write_cpu(doc, subject);
}

void write_further_speed_findings(struct document *doc, const struct subject *subject)
{
    write_compression(doc, subject, plain_rates(subject));
    write_latency(doc, subject);
    write_sides(doc, subject);
    write_transfers(doc, subject);
}
