#include "analysis/verdicts/models.h"

#include <fnmatch.h>
#include <string.h>

#include "base/table/read_table.h"

extern const unsigned char embedded_references[];
extern const size_t embedded_references_size;

/* The patterns leave out laptops' and virtual GPUs, whose names go on. docs/health.md lists the shares. */
static const struct data_sheet data_sheets[] = {
    {"* T4", 0.76, 16, .link = "gen3 x8"},
    {"* L4", 0.88, 24, .link = "gen4 x8"},
    {"* L40S", 0.81, 48, .link = "gen4 x8"},
    {"* A10G", 0, 24, .link = "gen4 x8"},
    {"* L40", 0.98, 48, .link = "gen4 x16"},
    {"* A40", 0.98, 48, .link = "gen4 x16"},
    {"* A100-PCIE-40GB", 0.93, 40, .link = "gen4 x16"},
    {"* A100 80GB PCIe", 0.93, 80, .link = "gen4 x16"},
    {"* A100-SXM4-40GB", 0.93, 40, "gen4 x16", .on_board = true},
    {"* A100-SXM4-80GB", 0.93, 80, "gen4 x16", .on_board = true},
    {"* H100 80GB HBM3", 0, 80, "gen5 x16", .on_board = true},
    {"* H200", 0, 141, "gen5 x16", .on_board = true},
    {"* B200", 0.87, 180, "gen5 x16", .on_board = true},
    {"* GH200 *", 0.98, 96, .coherent_rate = 450},
    {"* RTX 4090", 0.91, .gigabytes = 24},
    {"* RTX 5090", 0.93, .gigabytes = 32},
};

static int add_reference_row(void *set, const struct row *stored, size_t line, struct error *error)
{
    struct row row = *stored;
    struct text params = {0};
    bool added = row_migrate(&row, &params) && run_set_add_row(set, &row, "results/", 0);

    (void)line;
    text_free(&params);
    return added ? 0 : error_no_memory(error);
}

int references_load(struct references *references, struct error *error)
{
    FILE *file = fmemopen((void *)embedded_references, embedded_references_size, "r");

    *references = (struct references){0};
    if (!file)
        return error_no_memory(error);

    int failed = table_read(file, "the built-in references", add_reference_row, &references->set, error);

    fclose(file);
    return failed ? failed : run_set_seal(&references->set, error);
}

void references_free(struct references *references)
{
    run_set_free(&references->set);
}

/* Drivers differ in the brand that they put before a model's name. */
static bool is_model_of(const char *name, const struct packed_run *reference)
{
    const char *unbranded = strchr(reference->origin.gpu, ' ');

    return unbranded && strlen(name) >= strlen(unbranded) &&
           same_string(name + strlen(name) - strlen(unbranded), unbranded);
}

struct model model_of(const struct references *references, const struct run_set *set, const struct packed_run *run)
{
    struct model model = {&references->set, .is_slice = same_string(run_fact_words(set, run, "mig"), "yes"),
                          .is_integrated = same_string(run_fact_words(set, run, "integrated"), "yes"),
                          .is_coherent = same_string(run_fact_words(set, run, "addressing_mode"), "ATS")};
    const char *slice = strstr(run->origin.gpu, " MIG ");
    char name[256];

    FORMAT_STRING(name, " %.*s", (int)(slice ? (size_t)(slice - run->origin.gpu) : sizeof name), run->origin.gpu);
    FOR_EACH (const struct data_sheet, sheet, data_sheets, COUNT_OF(data_sheets))
        if (fnmatch(sheet->pattern, name, 0) == 0)
            model.sheet = *sheet;
    if (model.is_slice)
        model.sheet = (struct data_sheet){.link = model.sheet.link, .coherent_rate = model.sheet.coherent_rate};
    FOR_EACH (const struct packed_run, reference, references->set.runs, references->set.run_count)
        if (!model.is_slice && !model.reference && is_model_of(name, reference))
            model.reference = reference;
    return model;
}

const char *model_fact(const struct model *model, const char *name)
{
    return model->reference ? run_fact_words(model->set, model->reference, name) : "";
}
