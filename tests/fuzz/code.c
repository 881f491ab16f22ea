/* A libFuzzer target: any bytes as PTX, and as both a cubin and nvdisasm's listing, and then through every format of
 * `hints`. */
#include <stdlib.h>

#include "analysis/binaries/module.h"
#include "cli/print/hints.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void read_as(bool is_ptx, const uint8_t *data, size_t size)
{
    static hints_printer *const printers[] = {print_hints_page, print_hints_csv, print_hints_json, print_hints_junit,
                                              print_hints_prometheus};
    struct expectation expectation;
    struct hints hints = {.expectations = &expectation, .expectation_count = 1};
    struct cubin cubin = {0};
    struct error error;
    FILE *file = fmemopen((void *)data, size, "r");

    if (!file || expectation_parse(&expectation, size % 2 ? "*e*=persisting" : "*e*:0=none", &error) != 0)
        abort();
    cubin_read(&cubin, (struct span){data, size});
    if (module_read(&hints.inventory, file, is_ptx ? NULL : &cubin, "input", "sm_90", &error) == 0) {
        expectation_judge(&expectation, &hints.inventory);
        if (!printers[size % COUNT_OF(printers)](&hints))
            abort();
    }
    fclose(file);
    cubin_free(&cubin);
    free(expectation.pattern);
    inventory_free(&hints.inventory);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    for (int is_ptx = 0; size && is_ptx < 2; is_ptx++)
        read_as(is_ptx, data, size);
    return 0;
}
