/* Queries in a process where CUDA has not started, has no context, or was started by the parent. */
#include <errno.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "suite/classify/pointer_answers.h"
#include "suite/common/check_support.h"

static void before_init(struct trial *t)
{
    char byte = 0;
    const struct subject subject = {.address = &byte, .bytes = 1};
    struct answers got;
    int count;

    ask_memlens(&subject, 0, &got);
    expect_text(t, "memlens", got.to[ASK_MEMLENS], "unknown");
    expect_text(t, "memlens host access", got.to[ASK_MEMLENS_HOST_ACCESS], "unknown");
    if (t->machine->gpu.state != GPU_READY)
        return;
    expect_text(t, "driver after memlens", driver_word(driver_open()->cuDeviceGetCount(&count)), "not-initialized");
    ask_driver(&subject, 0, &got);
    expect_text(t, "singular", got.to[ASK_SINGULAR + DRIVER_KIND], "not-initialized");
    expect_text(t, "plural", got.to[ASK_PLURAL + DRIVER_KIND], "not-initialized");
}

const struct check classify_before_init = {
    .id = "classify/before-init",
    .claim = "Before cuInit, or with no driver, the classifier says unknown and does not start CUDA.",
    .source = "cuInit; memlens.h",
    .needs = NEEDS_FRESH_PROCESS,
    .run = before_init,
};

static int active_contexts(struct trial *t)
{
    int count = 0;

    for (int ordinal = 0; ordinal < t->machine->gpu.count; ordinal++) {
        CUdevice device;
        unsigned flags;
        int active;

        if (DRIVER_OK(t, cuDeviceGet, &device, ordinal) &&
            DRIVER_OK(t, cuDevicePrimaryCtxGetState, device, &flags, &active))
            count += active != 0;
    }
    return count;
}

static void before_context(struct trial *t)
{
    char byte = 0;
    const struct subject subject = {.address = &byte, .bytes = 1};
    struct answers got;

    if (!DRIVER_OK(t, cuInit, 0))
        return;
    ask_memlens(&subject, 0, &got);
    expect_text(t, "memlens", got.to[ASK_MEMLENS], "pageable");
    expect_equal(t, "contexts after memlens", active_contexts(t), 0);
    ask_driver(&subject, 0, &got);
    observe_text(t, "singular", "%s", got.to[ASK_SINGULAR + DRIVER_KIND]);
    observe_text(t, "plural", "%s", got.to[ASK_PLURAL + DRIVER_KIND]);
    /* The runtime's query may make a context, and would do so on device 0, which need not be ours to use. */
    if (t->machine->gpu.ordinal != 0)
        return;
    ask_runtime(&subject, 0, &got);
    expect_text(t, "runtime", got.to[ASK_RUNTIME], "unregistered");
    observe_number(t, "contexts after the runtime's query", active_contexts(t), "");
}

const struct check classify_before_context = {
    .id = "classify/before-context",
    .claim = "After cuInit the classifier answers without making a context.",
    .source = "cudaPointerGetAttributes; memlens.h",
    .needs = NEEDS_FRESH_PROCESS | NEEDS_GPU,
    .run = before_context,
};

enum { SECONDS_FOR_CHILD = 10 };

static void unmap_answers(void *answers)
{
    munmap(answers, sizeof(struct answers));
}

static const char *or_silence(const char *answer)
{
    return answer ? answer : "crashed-or-hung";
}

/* The answers point to static words, which are at the same addresses in the parent. */
static void after_fork(struct trial *t)
{
    struct answers *got = mmap(NULL, sizeof *got, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    const struct subject subject = {.address = trial_scratch(t), .bytes = 1};

    if (got == MAP_FAILED) {
        trial_error(t, "mmap failed");
        return;
    }
    trial_defer(t, unmap_answers, got);

    pid_t child = fork();

    if (child == 0) {
        alarm(SECONDS_FOR_CHILD);
        ask_memlens(&subject, 0, got);
        ask_driver(&subject, 0, got);
        ask_runtime(&subject, 0, got);
        _exit(0);
    }
    if (child < 0 || TEMP_FAILURE_RETRY(waitpid(child, NULL, 0)) != child) {
        trial_error(t, "cannot run a child process");
        return;
    }

    const char *kind = or_silence(got->to[ASK_MEMLENS]);

    expect_that(t, "memlens does not mislead", list_contains("unknown,device", ',', kind),
                "expected unknown or device, got %s", kind);
    observe_text(t, "memlens", "%s", kind);
    observe_text(t, "singular", "%s", or_silence(got->to[ASK_SINGULAR + DRIVER_KIND]));
    observe_text(t, "plural", "%s", or_silence(got->to[ASK_PLURAL + DRIVER_KIND]));
    observe_text(t, "runtime", "%s", or_silence(got->to[ASK_RUNTIME]));
}

const struct check classify_after_fork = {
    .id = "classify/after-fork",
    .claim = "In a forked child the classifier neither crashes nor calls the parent's device memory pageable.",
    .source = "memlens.h",
    .needs = NEEDS_GPU,
    .run = after_fork,
};
