#include "analysis/report/figures.h"

#include <stdlib.h>

#include "analysis/report/matrix.h"

static const struct figure_kind kinds[] = {
    {"cards", CHAPTER_CHANGES, FOR_REPORT, fill_cards, "The findings above name each card that needs something done."},
    {"changes", CHAPTER_CHANGES, FOR_REPORT, fill_changes,
     "Cells are sorted by what bounds them. One cell must leave the band to count. Cells can also fail within it, when "
     "most of a family move together."},
    {"spread", CHAPTER_CHANGES, FOR_REPORT, fill_spread,
     "A card’s like are those with its GPU model, CPU, driver and toolkit. A card that is slow in only a few cells of "
     "a row has its dot among the others."},
    {"trend", CHAPTER_CHANGES, FOR_EACH_HISTORY, fill_trend,
     "The cells that moved, or the main families if none did. The strip under each plot is each run’s verdict."},
    {"memory-hints", CHAPTER_HINTS, FOR_EACH_RUN, fill_memory_hints,
     "The hot set is the data that a workload reuses. Here it is in each kind of memory in turn. “one kernel” reads it "
     "over and over while it copies other data. Of “two kernels”, one reads it once and the next copies. “aside alone” "
     "is a larger set-aside with no hint. An empty cell has no figure in this run."},
    {"spellings", CHAPTER_HINTS, FOR_EACH_RUN, fill_spellings,
     "The traffic is what the workload reads or writes once. A window is a cudaAccessPolicyWindow."},
    {"speedup-grid", CHAPTER_HINTS, FOR_EACH_RUN, fill_speedup_grid,
     "Find the size of the data that your kernel reuses, and read up the column for the set-aside that suits it."},
    {"speedup", CHAPTER_HINTS, FOR_REPORT, fill_speedup,
     "The hot set is the data that a workload reuses, and the traffic is what it reads or writes once. "
     "“persisting + streaming” hints both. Each point was timed in turn with its control."},
    {"residency", CHAPTER_HINTS, FOR_REPORT, fill_residency,
     "Read from the latency of sampled lines. If a hint seems to do nothing, look here first: the data may not have "
     "stayed."},
    {"set-aside-cost", CHAPTER_HINTS, FOR_REPORT, fill_set_aside_cost,
     "The set-aside is cudaLimitPersistingL2CacheSize. It holds for every kernel of the context, hinted or not."},
    {"hit-ratio", CHAPTER_HINTS, FOR_REPORT, fill_hit_ratio,
     "An access-policy window makes this share of its lines persist. It matters when the hot set exceeds the "
     "set-aside."},
    {"share", CHAPTER_HINTS, FOR_REPORT, fill_share,
     "A line on the diagonal keeps what it was asked to keep. createpolicy, written in PTX, is the control for the two "
     "C++ spellings."},
    {"residency-map", CHAPTER_HINTS, FOR_EACH_RUN, fill_residency_map,
     "Each strip is one buffer from its first byte to its last, after other traffic went through L2."},
    {"kernels", CHAPTER_GPU, FOR_REPORT, fill_kernels,
     "The peak follows from the memory clock and the bus width. memcpy and memset are CUDA’s own."},
    {"bandwidth", CHAPTER_GPU, FOR_REPORT, fill_bandwidth,
     "Arrays that fit a cache are served from it on later passes, and so exceed the peak of the memory. A copy has "
     "two arrays."},
    {"latency", CHAPTER_GPU, FOR_REPORT, fill_latency,
     "One thread follows pointers through a buffer in scattered order."},
    {"memory-latency", CHAPTER_GPU, FOR_REPORT, fill_memory_latency,
     "Each kind of memory at its largest measured size."},
    {"transfer", CHAPTER_TRANSFERS, FOR_REPORT, fill_transfer,
     "Each point is one copy and the wait for it, so a small copy is mostly the call. The driver stages pageable "
     "memory "
     "through a buffer of its own."},
    {"transfer-memory", CHAPTER_TRANSFERS, FOR_EACH_RUN, fill_transfer_memory,
     "“memcpy” is cudaMemcpyAsync. “both ways” is its rate in this direction while the reverse copy runs too. “kernel” "
     "is a kernel that makes the same copy. The GPU’s end is cudaMalloc’s memory, unless the row names another kind."},
    {"transfer-methods", CHAPTER_TRANSFERS, FOR_REPORT, fill_transfer_methods,
     "The 2D and 3D copies move short rows, and the batch many small pieces. “both ways at once” is the rate of one "
     "direction, and “all GPUs at once” that of this GPU."},
    {"gpu-matrix", CHAPTER_TRANSFERS, FOR_EACH_HOST, fill_gpu_matrix,
     "The row’s GPU makes the copy. “both ways” is its rate of writing while the other GPU writes back. A run gives "
     "the rows of its own GPU, and run --device all gives them all. An empty cell has no figure, as where there is no "
     "peer access."},
    {"allocation", CHAPTER_ALLOCATION, FOR_EACH_RUN, fill_allocation,
     "All that it takes to get that kind of memory, or to give it back. That includes making a pool, and touching "
     "pages before they are registered. The table below has the time to allocate from a pool that exists."},
    {"migration", CHAPTER_ALLOCATION, FOR_EACH_RUN, fill_migration,
     "“first reads” is the rate at which one side reads what the other wrote last, which takes page faults. Advice "
     "(cudaMemAdvise) may let it read the pages where they are, and then nothing moves."},
    {"cpu-kernels", CHAPTER_CPU, FOR_REPORT, fill_cpu_kernels,
     "On the CPU, streaming means non-temporal accesses. These timings can vary between runs by more than their "
     "intervals."},
    {"cpu-bandwidth", CHAPTER_CPU, FOR_REPORT, fill_cpu_bandwidth, "Small arrays are served from the CPU’s caches."},
    {"cpu-memory", CHAPTER_CPU, FOR_EACH_RUN, fill_cpu_memory,
     "How fast the CPU reaches the memory that CUDA allocates."},
    {"query-latency", CHAPTER_POINTERS, FOR_REPORT, fill_query_latency,
     "runtime is cudaPointerGetAttributes, singular is cuPointerGetAttribute and plural is cuPointerGetAttributes. The "
     "others are libmemlens’s."},
};

enum { HISTORIES_DRAWN_MOST = 8, HOSTS_DRAWN_MOST = 3 };

/* `number` and `label` tell it from others of its kind, if there may be any. */
static void add_figure(struct figures *figures, const struct figure_kind *kind, struct figure_data data, size_t number,
                       const char *label)
{
    struct report *report = data.report;

    kind->fill(&data);
    if (kind->chapter == CHAPTER_CPU)
        data_note_cpus(&data);
    data_finish(&data);
    report->failed |= data.figures && !MAKE_ROOM(figures->items, figures->count);
    if (!data.figures || report->failed) {
        free(data.records);
        return;
    }
    figures->items[figures->count++] =
        (struct drawing){kind, label ? report_format(report, "%s-%zu", kind->name, number) : kind->name, label,
                         data.records, .record_count = data.record_count};
}

static void add_histories(struct figures *figures, struct report *report, const struct figure_kind *kind)
{
    size_t before = figures->count;

    for (size_t i = 0; i < report->history_count && figures->count - before < HISTORIES_DRAWN_MOST; i++)
        add_figure(figures, kind, (struct figure_data){report, .history = &report->histories[i]}, i + 1,
                   report->history_count > 1 ? report->histories[i].place : NULL);
}

struct figures figures_of(struct report *report)
{
    struct figures figures = {0};

    for (const struct figure_kind *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++) {
        if (kind->scope == FOR_REPORT)
            add_figure(&figures, kind, (struct figure_data){.report = report}, 0, NULL);
        if (kind->scope == FOR_EACH_HISTORY)
            add_histories(&figures, report, kind);
        for (size_t i = 0; kind->scope == FOR_EACH_HOST && i < report->matrix_count && i < HOSTS_DRAWN_MOST; i++)
            add_figure(&figures, kind, (struct figure_data){report, .matrix = &report->matrices[i]}, i + 1,
                       report->matrix_count > 1 ? report->matrices[i].host : NULL);
        FOR_EACH (const struct subject, subject, report->subjects, kind->scope == FOR_EACH_RUN ? report->count : 0)
            add_figure(&figures, kind, (struct figure_data){report, .subject = subject}, subject->number,
                       report->count > 1 ? subject->label : NULL);
    }
    return figures;
}

void figures_free(struct figures *figures)
{
    for (size_t i = 0; i < figures->count; i++) {
        free(figures->items[i].records);
        text_free(&figures->items[i].picture);
    }
    free(figures->items);
    *figures = (struct figures){0};
}
