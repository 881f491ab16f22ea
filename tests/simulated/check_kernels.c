/* The kernels of the conformance checks, which always do as documented. */
#include <string.h>

#include "bytes.h"
#include "kernels/checks/layout.h"
#include "kernels/checks/spaces.h"
#include "kernels/checks/work.h"

/* For a kernel whose result the caller fetches from its scratch memory. */
static cudaError_t finish(struct work *work, void *scratch, size_t bytes)
{
    work_reach(work, scratch, bytes, WRITES);

    cudaError_t result = LAUNCH(work, NULL, bytes);
    work_wait_for_all();
    return result;
}

__typeof__(layout_in_kernel) __wrap_layout_in_kernel;

cudaError_t __wrap_layout_in_kernel(void *scratch, struct layout *layout)
{
    struct work work = kernel_in(NULL);

    *layout = layout_in_host_cpp();
    return finish(&work, scratch, sizeof *layout);
}

cudaError_t spaces_ask(void *scratch, const void *given, struct space_answers *answers)
{
    static const uint32_t spaces[OBJECT_COUNT] = {SPACE_GLOBAL, SPACE_SHARED, SPACE_CONSTANT,
                                                  SPACE_LOCAL,  SPACE_GLOBAL, SPACE_GLOBAL};
    struct work work = kernel_in(NULL);

    for (enum space_object object = 0; object < OBJECT_COUNT; object++)
        answers->of[object] =
            (struct space_answer){spaces[object], spaces[object], spaces[object], object < OBJECT_PARAMETER};
    return finish(&work, scratch, sizeof *answers);
}

cudaError_t spaces_ask_cluster(void *scratch, struct cluster_answers *answers)
{
    struct work work = kernel_in(NULL);

    *answers = (struct cluster_answers){true, SPACE_SHARED | SPACE_CLUSTER, SPACE_CLUSTER, 2};
    return finish(&work, scratch, sizeof *answers);
}

struct words {
    uint32_t *to;
    uint32_t count, value;
};

static void run_fill(const void *arguments)
{
    const struct words *job = arguments;

    for (uint32_t i = 0; i < job->count; i++)
        job->to[i] = pattern(job->value, i);
}

static void run_set(const void *arguments)
{
    const struct words *job = arguments;

    for (uint32_t i = 0; i < job->count; i++)
        job->to[i] = job->value;
}

static cudaError_t launch_on_words(struct work work, work_function *run, struct words job)
{
    job.to = work_reach(&work, job.to, job.count * sizeof *job.to, WRITES);
    return LAUNCH(&work, run, job);
}

cudaError_t work_fill(uint32_t *words, uint32_t count, uint32_t seed, cudaStream_t stream,
                      const struct cudaAccessPolicyWindow *window)
{
    struct work work = kernel_in(stream);

    if (window)
        memcpy(&work.window, window, sizeof work.window);
    return launch_on_words(work, run_fill, (struct words){words, count, seed});
}

cudaError_t work_store_twins(uint64_t *word, uint32_t count, cudaStream_t stream)
{
    return launch_on_words(kernel_in(stream), run_set, (struct words){(uint32_t *)word, 2, pattern(count, 0)});
}

cudaError_t work_peek(void *scratch, uintptr_t address, struct peek *peek)
{
    struct work work = kernel_in(NULL);
    const unsigned char *byte = work_reach(&work, (void *)address, 1, READS);
    cudaError_t result = finish(&work, scratch, sizeof *peek);

    *peek = (struct peek){address, result ? 0 : *byte};
    return result;
}

cudaError_t work_mark_pages(void *scratch, void *memory, size_t bytes, size_t page_bytes, uint64_t *wrong)
{
    struct work work = kernel_in(NULL);

    work_reach(&work, memory, bytes, WRITES);
    *wrong = 0;
    return finish(&work, scratch, sizeof *wrong);
}

struct pushes {
    struct list_node **head, *nodes, *addresses;
    unsigned count;
};

static void run_pushes(const void *arguments)
{
    const struct pushes *job = arguments;

    for (unsigned i = 0; i < job->count; i++) {
        job->nodes[i].next = *job->head;
        *job->head = &job->addresses[i];
    }
}

cudaError_t work_push_nodes(struct list_node **head, struct list_node *nodes, unsigned count, enum list_scope scope,
                            bool exchange, cudaStream_t stream)
{
    struct work work = kernel_in(stream);
    struct pushes job = {work_reach(&work, head, sizeof(void *), WRITES),
                         work_reach(&work, nodes, count * sizeof *nodes, WRITES), nodes, count};

    return LAUNCH(&work, run_pushes, job);
}

cudaError_t work_variable(enum variable_space space, void **address)
{
    static void *variables[VARIABLE_MANAGED + 1][GPUS_MOST];

    *address =
        module_variable(variables[space], VARIABLE_BYTES, space == VARIABLE_MANAGED ? BLOCK_MANAGED : BLOCK_DEVICE);
    return RUNTIME(*address ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY);
}
