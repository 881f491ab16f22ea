/*
 * For sanitizer.sh: classifies every kind of memory that this GPU has, and foreign addresses. With the argument
 * "control" it also asks cuPointerGetAttribute, as other classifiers do. Exits with 77 without a GPU.
 */
#include <cuda_runtime_api.h>
#include <stdlib.h>

#include "base/support/text.h"
#include "harness/machine/gpu.h"
#include "harness/machine/host.h"
#include "harness/memory/buffer.h"
#include "harness/worker/partner.h"
#include "harness/worker/serve.h"
#include "libmemlens/src/driver.h"
#include "memlens.h"

static bool classifies_as(const char *name, const void *pointer, enum memlens_kind kind, bool control)
{
    struct memlens_pointer brief;
    struct memlens_pointer_details details;
    unsigned type;
    bool right = memlens_classify(pointer, &brief) == MEMLENS_OK && memlens_inspect(pointer, &details) == MEMLENS_OK &&
                 brief.kind == kind && details.pointer.kind == kind;

    if (control)
        driver_open()->cuPointerGetAttribute(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, (CUdeviceptr)pointer);
    printf("%s: %s\n", name, right ? "right" : "WRONG");
    return right;
}

static bool try_kind(const struct memory_kind *kind, const struct gpu *gpu, bool control)
{
    static const enum memlens_kind kinds[] = {
        [TYPE_DEVICE] = MEMLENS_KIND_DEVICE,
        [TYPE_PINNED] = MEMLENS_KIND_PINNED,
        [TYPE_MANAGED] = MEMLENS_KIND_MANAGED,
        [TYPE_PAGEABLE] = MEMLENS_KIND_PAGEABLE,
    };
    struct buffer buffer = {kind, MIB, gpu->host_numa_id < 0 ? 0 : gpu->host_numa_id, .ordinal = gpu->ordinal};
    struct error error;
    bool right = operations_of(kind)->allocate(&buffer, gpu, &error) == 0;

    if (right)
        right = classifies_as(kind->term.name, buffer_address(&buffer), kinds[kind->type], control);
    else
        printf("%s: %s\n", kind->term.name, error.message);
    operations_of(kind)->release(&buffer);
    return right;
}

int main(int argc, char **argv)
{
    bool control = argc > 1 && same_string(argv[1], "control"), right = true;
    struct machine machine = {0};
    struct error error;

    if (argc > 1 && same_string(argv[1], "worker")) /* the owner of ipc memory */
        return worker_serve(NULL, &error) != 0;
    host_describe(&machine, &error);
    gpu_identify((struct gpu_choice){0}, &machine.gpu);
    if (machine.gpu.state != GPU_READY) {
        puts(machine.gpu.reason);
        return machine.gpu.state == GPU_ABSENT ? 77 : EXIT_FAILURE;
    }
    if (cudaSetDevice(machine.gpu.ordinal) != cudaSuccess)
        return EXIT_FAILURE;
    for (size_t i = 0; i < all_kinds.count; i++)
        if (operations_of(&memory_kinds[i]) && !machine_lacks(&machine, memory_kinds[i].needs))
            right &= try_kind(&memory_kinds[i], &machine.gpu, control);

    void *heap = calloc(1, 1);

    right &= classifies_as("malloc", heap, MEMLENS_KIND_PAGEABLE, control);
    right &= classifies_as("stack", &machine, MEMLENS_KIND_PAGEABLE, control);
    right &= classifies_as("null", NULL, MEMLENS_KIND_PAGEABLE, control);
    free(heap);
    partner_stop();
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
