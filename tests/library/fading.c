/* Prints what stays of marked lines that nothing reads again, while other data passes. It is a tool, and no test. */
#include "kernels/gpu_bandwidth.h"
#include "libmemlens/src/l2.h"
#include "tests/tools/hot_set_fixture.h"

/* The traffic goes round a buffer in pieces. */
#define PIECE_BYTES (512 * MIB)
enum { PIECES = 4 };

static const unsigned amounts[] = {1, 2, 3, 4, 8, 32};

static void pass_traffic(const struct fixture *fixture, enum kernel kernel, unsigned pieces)
{
    for (unsigned piece = 0; piece < pieces; piece++) {
        char *array = (char *)fixture->job.in + piece % PIECES * PIECE_BYTES;
        struct kernel_job job = {kernel, array, .out = array, .bytes = PIECE_BYTES};
        struct kernel_launch launch = {.passes = 1, .sums = fixture->sums, .stream = fixture->stream};

        MUST(gpu_kernel_launch(&job, &launch));
    }
}

static void print_lines(struct gpu_tools *tools, const struct fixture *fixture, size_t set_aside, size_t bytes)
{
    const struct shape hot = {(uintptr_t)fixture->job.hot, bytes, .bytes = bytes};
    struct memlens_residency *residency;
    struct memlens_reading reading;

    MUST(cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, set_aside));
    MUST(memlens_residency_create(fixture->job.hot, bytes, fixture->stream, &residency, NULL));
    for (enum kernel kernel = KERNEL_READ; kernel <= KERNEL_WRITE; kernel++) {
        printf("%9.2f %7.2f %-7s", (double)set_aside / MIB, (double)bytes / MIB,
               kernel == KERNEL_READ ? "reads" : "writes");
        for (size_t i = 0; i < sizeof amounts / sizeof *amounts; i++) {
            REQUIRE(l2_empty(tools, fixture->stream) && l2_mark(tools, hot, fixture->stream));
            pass_traffic(fixture, kernel, amounts[i]);
            if (memlens_residency_read(residency, &reading, NULL) == MEMLENS_OK)
                printf(" %5.2f", reading.resident);
            else
                printf(" %5s", "?");
        }
        putchar('\n');
    }
    memlens_residency_destroy(residency);
}

int main(void)
{
    static const size_t tenths[] = {3, 5, 8, 10};
    struct fixture fixture =
        fixture_open(REUSE_NOTHING, device_attribute(cudaDevAttrL2CacheSize), PIECES * PIECE_BYTES);
    struct gpu_tools tools;

    REQUIRE(gpu_tools_open(&tools));
    printf("MiB aside, marked; the share in L2 after so many GiB of other data:\n%25s", "");
    for (size_t i = 0; i < sizeof amounts / sizeof *amounts; i++)
        printf(" %5g", amounts[i] / 2.0);
    putchar('\n');
    for (size_t i = 0; i < sizeof tenths / sizeof *tenths; i++) {
        size_t set_aside = fixture.set_aside_max / 10 * tenths[i];

        print_lines(&tools, &fixture, set_aside, set_aside / 2);
        print_lines(&tools, &fixture, set_aside, set_aside / 8 * 7);
    }
    gpu_tools_close(&tools);
    fixture_close(&fixture);
    return 0;
}
