/* One run in about a screen. */
#include <math.h>

#include "analysis/report/sections.h"

void write_run_heading(struct document *doc, const struct subject *subject)
{
    doc_title(doc, "%s", subject->machine);
    doc_line(doc, "%s",
             report_join(subject->report,
                         report_join(subject->report, subject->run->origin.host, fact_text(subject->run, "started")),
                         subject->run->path));
}

static void write_equipment(struct document *doc, const struct subject *subject)
{
    static const struct {
        const char *fact, *words;
    } sizes[] = {{"gpu_memory_bytes", "of memory"}, {"l2_bytes", "of L2"}, {"set_aside_max", "of set-aside at most"}};
    struct report *report = subject->report;
    const char *words = "", *link = fact_text(subject->run, "pci_link");

    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        double bytes = fact_number(subject->run, sizes[i].fact);

        if (!isnan(bytes))
            words = report_join(report, words, report_format(report, "%s %s", size_words(bytes).text, sizes[i].words));
    }
    if (*link)
        words = report_join(report, words, report_format(report, "PCIe %s", link));
    if (*subject->run->origin.gpu)
        doc_line(doc, "%s", report_join(report, words, fact_text(subject->run, "cpu")));
}

/* A buffer that L2 can serve in part shows no ceiling of device memory. */
static void write_ceiling(struct document *doc, const struct subject *subject, const char *name, struct results rates)
{
    const struct result *rate = results_last(rates);

    if (!rate)
        return;

    struct physics physics = run_physics(&subject->report->input->set, subject->packed);
    bool of_pins = IS(rate, DEVICE_MEMORY);
    double limit = of_pins ? physics.pin_rate : physics.link_rate;

    if (of_pins && !(rate->row->bytes >= 4 * physics.l2_bytes))
        return;
    doc_cell(doc, "%s", name);
    doc_cell(doc, "%s", size_of(rate).text);
    doc_cell(doc, "%s%s", number_words(rate->row->value).text, words_on(rate, AXIS_TRUST));
    doc_cell(doc, "%s", limit > 0 ? number_words(limit).text : "");
    doc_cell(doc, "%s", limit > 0 ? report_format(subject->report, "%.0f%%", 100 * rate->row->value / limit) : "");
}

static void write_ceilings(struct document *doc, const struct subject *subject, struct results plain)
{
    struct results copies = WHERE(subject->host_transfers, MEMCPY_METHOD, ONE_WAY, BANDWIDTH_METRIC);

    doc_section(doc, "ceilings", "Ceilings, against the pin rate and the link's rate");
    doc_table(doc, "what|>size|>GB/s|>limit|>share");
    write_ceiling(doc, subject, "device memory, read", WHERE(plain, DEVICE_MEMORY, READ_KERNEL));
    write_ceiling(doc, subject, "device memory, write", WHERE(plain, DEVICE_MEMORY, WRITE_KERNEL));
    write_ceiling(doc, subject, "device memory, copy", WHERE(plain, DEVICE_MEMORY, COPY_KERNEL));
    write_ceiling(doc, subject, "pinned to device, cudaMemcpyAsync", WHERE(copies, FROM_PINNED, TO_DEVICE));
    write_ceiling(doc, subject, "device to pinned, cudaMemcpyAsync", WHERE(copies, FROM_DEVICE, TO_PINNED));
    doc_close(doc);
}

/* Four cells: the largest size, and the rates there. */
static void write_rates(struct document *doc, struct results rates)
{
    static const label kernels[] = {READ_KERNEL, WRITE_KERNEL, COPY_KERNEL};
    const struct result *largest = results_last(MOST_OF(rates, AXIS_SIZE));

    doc_cell(doc, "%s", largest ? size_of(largest).text : "");
    for (size_t i = 0; i < COUNT_OF(kernels); i++) {
        const struct result *rate = largest ? FIND(rates, kernels[i], largest->labels[AXIS_SIZE]) : NULL;

        doc_cell(doc, "%s%s", rate ? number_words(rate->row->value).text : "", rate ? words_on(rate, AXIS_TRUST) : "");
    }
}

static void write_kinds(struct document *doc, struct results plain, struct results on_cpu, struct results figures)
{
    struct groups kinds = GROUP_BY(WHERE(figures, BANDWIDTH_GROUP), AXIS_MEMORY);

    doc_section(doc, "kinds",
                "Kinds of memory, without a hint: GB/s read plus written, by the GPU and by one CPU thread");
    doc_table(doc, "memory|>GPU: size|>read|>write|>copy|>CPU: size|>read|>write|>copy");
    FOR_EACH (const struct results, kind, kinds.items, kinds.count) {
        label memory = kind->items[0]->labels[AXIS_MEMORY];

        if (!FIND(plain, memory) && !FIND(on_cpu, memory))
            continue;
        doc_cell(doc, "%s", kind->items[0]->row->memory);
        write_rates(doc, WHERE(plain, memory));
        write_rates(doc, WHERE(on_cpu, memory));
    }
    doc_close(doc);
}

void write_overview(struct document *doc, const struct subject *subject)
{
    struct results unhinted = WHERE(subject->figures, BANDWIDTH_GROUP, BANDWIDTH_METRIC, UNHINTED, READ_KERNEL,
                                    WRITE_KERNEL, COPY_KERNEL, NO(NODE), NEAR_NODE);
    struct results plain =
        WHERE(unhinted, GPU_AGENT, NO(ROUTE), NO(SET_ASIDE), DEFAULT_ASIDE, NO(CACHE), WARM_CACHE, NO(L1), L1_USED);

    write_run_heading(doc, subject);
    write_equipment(doc, subject);
    write_cautions(doc, subject);
    write_ceilings(doc, subject, plain);
    write_kinds(doc, plain, WHERE(unhinted, CPU_AGENT, ONE_THREAD), subject->figures);
    if (FIND(unhinted, DOUBTFUL) || FIND(subject->host_transfers, DOUBTFUL))
        doc_line_as(doc, LOOK_QUIET, DOUBT_LEGEND);
    write_best_hints(doc, subject);
    doc_section(doc, "checks", "Checks");
    write_checks(doc, subject);
    doc_close(doc);
}
