#include "analysis/report/transfers.h"

#include "analysis/report/words.h"
#include "analysis/verdicts/faults.h"

/* With one GPU, "all GPUs at once" is the plain copy again. */
static bool is_host_transfer(const struct row *row)
{
    return row_matches(row, TO_GPU) != row_matches(row, TO_HOST) && !row_matches(row, "way=all flows=1");
}

struct rows host_transfers(struct report *report, const struct run *run, const char *metric)
{
    return rows_if(report, rows_measured(report, run, metric, "group=transfer from-node=,near to-node=,near"),
                   is_host_transfer);
}

struct rows transfers_between(struct report *report, struct rows rows, const char *host, const char *device)
{
    return rows_where(report, rows, report_format(report, "from=%s,%s to=%s,%s", host, device, host, device));
}

struct rule link_rule(struct report *report, const struct subject *subject)
{
    double rate = host_link_rate(&report->input->digest, subject->digested);

    return (struct rule){
        rate, report_format(report, "PCIe %s, %s GB/s", fact_text(subject->run, "pci_link"), number_words(rate).text)};
}
