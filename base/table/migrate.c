/* The traits of rows that release 0.1.0 stored. It knows that release's cases, and need not follow later ones. */
#include <math.h>
#include <string.h>

#include "base/table/traits.h"

/* A kind that the catalogue lacks is taken for the noisier sort. */
static enum memory_place place_of(const char *kind)
{
    return memory_kind_named(kind) ? memory_kind_named(kind)->place : PLACE_HOST;
}

static enum memory_place place_of_end(const struct row *row, const char *end, const char *device)
{
    const char *step = keyed_value(row->params, ' ', device);

    return step && *step != '0' ? PLACE_PEER : place_of(row_param(row, end).text);
}

/* The parts of the id that are no "axis=value". */
static void name_family(const struct row *row, struct traits *traits)
{
    const char *id = row->case_id;
    size_t length = strcspn(id, "=");

    if (id[length])
        while (length && id[length] != '/')
            length--;
    list_next(&id, '=', traits->family, sizeof traits->family);
    if (length < sizeof traits->family)
        traits->family[length] = '\0';
}

static void infer_transfer(const struct row *row, struct traits *traits)
{
    enum memory_place from = place_of_end(row, "from", "from-device"), to = place_of_end(row, "to", "to-device");
    enum memory_place far = from > to ? from : to;
    const char *const directions[][2] = {
        [PLACE_CHIP] = {"within", "within"},
        [PLACE_DEVICE] = {"within", "within"},
        [PLACE_PEER] = {"from-peer", "to-peer"},
        [PLACE_HOST] = {"to-gpu", "to-host"},
    };
    size_t length = strlen(traits->family);

    snprintf(traits->family + length, sizeof traits->family - length, "/%s", directions[far][to > from]);
    if (same_string(row_param(row, "noise").text, "driver"))
        traits->bound = BOUND_DRIVER;
    else if (far == PLACE_HOST)
        traits->bound = same_string(row_param(row, "method").text, "kernel") ? BOUND_LINK : BOUND_ENGINE;
    else
        traits->bound = far == PLACE_PEER ? BOUND_PEER : row->bytes >= (double)(256 * MIB) ? BOUND_COPY : BOUND_L2;
    if (far != PLACE_PEER)
        traits->limit = far == PLACE_HOST ? (struct limit){LIMIT_LINK, 1} : (struct limit){LIMIT_PINS, 0.5};
}

static enum bound bound_of_kernel(const struct row *row, const struct memory_kind *kind)
{
    enum memory_place place = *row->memory ? place_of(row->memory) : PLACE_DEVICE;
    bool compresses = kind && kind->compressible &&
                      (same_string(row_param(row, "data").text, "uniform") || same_string(row->kernel, "memset"));

    if (place > PLACE_DEVICE)
        return place == PLACE_PEER ? BOUND_PEER : BOUND_LINK;
    if (keyed_value(row->params, ' ', "placements"))
        return BOUND_REUSE;
    return row->bytes >= (double)(256 * MIB) && !compresses ? BOUND_DRAM : BOUND_L2;
}

/* Pageable memory may migrate to the GPU, and a library call on host memory may be the CPU's work. */
static struct limit limit_of_kernel(const struct row *row, const struct memory_kind *kind)
{
    const struct kernel_row *kernel = kernel_named(row->kernel);
    bool uniform = same_string(row_param(row, "data").text, "uniform");

    if (kernel && kind && kind->place == PLACE_DEVICE && !(kind->compressible && (uniform || !kernel->reads)))
        return (struct limit){LIMIT_PINS, 1};
    if (kernel && kind && kind->place == PLACE_HOST && kind->type != TYPE_PAGEABLE &&
        list_contains(kernel->term.tags, ' ', "own"))
        return (struct limit){LIMIT_LINK, (kernel->reads + kernel->writes) / fmax(kernel->reads, kernel->writes)};
    return (struct limit){LIMIT_NONE, 0};
}

static struct traits infer(const struct row *row)
{
    const struct memory_kind *kind = memory_kind_named(row->memory);
    struct traits traits = {0};

    name_family(row, &traits);
    if (starts_with(row->case_id, "transfer/")) {
        infer_transfer(row, &traits);
    } else if (same_string(row_param(row, "noise").text, "driver") || starts_with(row->case_id, "latency/classify/")) {
        traits.bound = BOUND_DRIVER;
    } else if (same_string(row->agent, "cpu")) {
        traits.bound = BOUND_CPU;
    } else {
        traits.bound = bound_of_kernel(row, kind);
        traits.limit = limit_of_kernel(row, kind);
    }
    return traits;
}

bool row_migrate(struct row *row, struct text *storage)
{
    if (row->row_class != CLASS_MEASUREMENT || keyed_value(row->params, ' ', "bound"))
        return true;

    struct traits traits = infer(row);

    text_clear(storage);
    for (const char *param = row->params; *param; param += strspn(param, " ")) {
        size_t length = strcspn(param, " ");

        if (!starts_with(param, "noise=")) {
            text_append(storage, storage->length ? " " : "");
            text_append_bytes(storage, param, length);
        }
        param += length;
    }
    traits_append(&traits, storage);
    row->params = text_string(storage);
    return !storage->failed;
}
