#include "report/figures.h"

#include <stdlib.h>

static const struct figure_kind kinds[] = {
    {"trend", CHAPTER_CHANGES, false, fill_trend,
     "Each group of measurements against run 1. A mean can hide a few cells that changed a lot; the verdicts do not."},
    {"speedup-grid", CHAPTER_HINTS, true, fill_speedup_grid,
     "Find the size of the data that your kernel reuses, and read up the column for the set-aside that suits it."},
    {"speedup", CHAPTER_HINTS, false, fill_speedup,
     "The hot set is the data that a workload reuses, and the traffic is what it reads or writes once. "
     "“persisting + streaming” hints both. Each point was timed in turn with its control."},
    {"residency", CHAPTER_HINTS, false, fill_residency,
     "Read from the latency of sampled lines. If a hint seems to do nothing, look here first: the data may not have "
     "stayed."},
    {"set-aside-cost", CHAPTER_HINTS, false, fill_set_aside_cost,
     "The set-aside is cudaLimitPersistingL2CacheSize. It holds for every kernel of the context, hinted or not."},
    {"hit-ratio", CHAPTER_HINTS, false, fill_hit_ratio,
     "An access-policy window makes this share of its lines persist. It matters when the hot set exceeds the "
     "set-aside."},
    {"share", CHAPTER_HINTS, false, fill_share,
     "A line on the diagonal keeps what it was asked to keep. ptx is the control for the CCCL routes."},
    {"residency-map", CHAPTER_HINTS, true, fill_residency_map,
     "Each strip is one buffer from its first byte to its last, after other traffic went through L2."},
    {"kernels", CHAPTER_GPU, false, fill_kernels,
     "The peak follows from the memory clock and the bus width. memcpy and memset are CUDA’s own."},
    {"bandwidth", CHAPTER_GPU, false, fill_bandwidth,
     "Arrays that fit a cache are served from it on later passes, and so exceed the peak of the memory. A copy has "
     "two arrays."},
    {"memory-hints", CHAPTER_GPU, true, fill_memory_hints,
     "The same hint is on every array of the kernel. An array larger than L2 cannot stay in it, "
     "so there this shows what a hint costs where it has nothing to keep."},
    {"latency", CHAPTER_GPU, false, fill_latency, "One thread follows pointers through a buffer in scattered order."},
    {"memory-latency", CHAPTER_GPU, false, fill_memory_latency, "Each kind of memory at its largest measured size."},
    {"cpu-kernels", CHAPTER_CPU, false, fill_cpu_kernels,
     "On the CPU, streaming means non-temporal accesses. These timings can vary between runs by more than their "
     "intervals."},
    {"cpu-bandwidth", CHAPTER_CPU, false, fill_cpu_bandwidth, "Small arrays are served from the CPU’s caches."},
    {"cpu-memory", CHAPTER_CPU, true, fill_cpu_memory, "How fast the CPU reaches the memory that CUDA allocates."},
    {"query-latency", CHAPTER_POINTERS, false, fill_query_latency,
     "runtime is cudaPointerGetAttributes, singular is cuPointerGetAttribute and plural is cuPointerGetAttributes. The "
     "others are libmemlens’s."},
};

static void add_figure(struct figures *figures, struct report *report, const struct figure_kind *kind,
                       const struct subject *subject)
{
    struct figure_data data = {.report = report, .subject = subject};

    kind->fill(&data);
    if (kind->chapter == CHAPTER_CPU)
        data_note_cpus(&data);
    data_finish(&data);
    report->failed |= data.text.failed || (data.figures && !MAKE_ROOM(figures->items, figures->count));
    if (!data.figures || report->failed) {
        text_free(&data.text);
        return;
    }
    figures->items[figures->count++] = (struct figure){
        .kind = kind,
        .subject = subject,
        .name =
            subject && report->count > 1 ? report_format(report, "%s-%zu", kind->name, subject->number) : kind->name,
        .data = data.text,
    };
}

struct figures figures_of(struct report *report)
{
    struct figures figures = {0};

    for (const struct figure_kind *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++) {
        if (!kind->one_run)
            add_figure(&figures, report, kind, NULL);
        for (const struct subject *subject = report->shown; kind->one_run && subject < report->end; subject++)
            add_figure(&figures, report, kind, subject);
    }
    return figures;
}

void figures_free(struct figures *figures)
{
    for (size_t i = 0; i < figures->count; i++) {
        text_free(&figures->items[i].data);
        text_free(&figures->items[i].svg);
    }
    free(figures->items);
    *figures = (struct figures){0};
}
