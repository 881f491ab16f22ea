/* The default preset's transfers between GPUs, as a described node of eight would run them. */
#include <string.h>

#include "described.h"
#include "fake_node.h"
#include "harness/matrix/selection.h"
#include "harness/trial/executor.h"
#include "harness/trial/gpu.h"
#include "suite/suite.h"
#include "unit.h"

static struct executor executor;

/* Runs the cells that match on one GPU, at a small size, and counts how they ended. */
static void run_on(int ordinal, int gpus, const char *pattern, size_t counts[STATUS_COUNT])
{
    struct selection selection = selection_of(&memlens_suite);
    struct cell_list list;
    struct error error;

    executor.setup.machine.gpu = server_gpu(ordinal);
    executor.setup.machine.gpu.count = gpus;
    assert_int_equal(filter_set(&selection.filter, pattern, &error), 0);
    assert_int_equal(selection_cells(&selection, &list, &error), 0);
    memset(counts, 0, STATUS_COUNT * sizeof *counts);
    FOR_EACH (struct cell, cell, list.cells, list.count) {
        struct outcome outcome;
        struct trial trial = {cell, &executor.setup.machine, &executor, &outcome, .ended = false};

        assert_true(cell->exclusive & EXCLUSIVE_PEER_LINK);
        cell_set(cell, &axis_size, "1KiB");
        outcome_start(&outcome, cell);
        cudaSetDevice(ordinal);
        cell->run(&trial);
        counts[outcome_status(&outcome)]++;
        buffer_cache_release(&executor.cache);
        outcome_free(&outcome);
    }
    cell_list_free(&list);
    selection_free(&selection);
    assert_int_equal(fake_node.trespasses, 0);
}

static void every_ordered_pair_is_copied_in_every_way(void **state)
{
    static const char *const ways[] = {"memcpy", "kernel", "memcpy/both", "kernel/both"}, *const kinds[] = {
                                                                                              "device", "pool", "vmm"};
    size_t counts[STATUS_COUNT];
    char pattern[128];

    (void)state;
    for (size_t i = 0; i < COUNT_OF(ways) * COUNT_OF(kinds); i++) {
        int own = (int)i % NODE_GPUS;
        bool both = strstr(ways[i / 3], "both");

        fake_node = (struct fake_node){0};
        FORMAT_STRING(pattern, "^transfer/%s/from=device/to=%s/to-device=", ways[i / 3], kinds[i % 3]);
        run_on(own, NODE_GPUS, pattern, counts);
        assert_int_equal(counts[STATUS_PASS], NODE_GPUS - 1);
        for (int other = 0; other < NODE_GPUS; other++) {
            assert_int_equal(fake_node.copied[own][own][other], other != own);
            assert_int_equal(fake_node.copied[other][other][own], other != own && both);
        }
    }
    run_on(5, NODE_GPUS, "^transfer/kernel/.*from-device=", counts);
    for (int other = 0; other < NODE_GPUS; other++)
        assert_int_equal(fake_node.copied[5][other][5], other != 5);
}

static void all_gpus_copy_to_the_host_at_once(void **state)
{
    size_t counts[STATUS_COUNT];

    (void)state;
    fake_node = (struct fake_node){0};
    run_on(6, NODE_GPUS, "^transfer/memcpy/all/", counts);
    assert_int_equal(counts[STATUS_PASS], 2);
    for (int gpu = 0; gpu < NODE_GPUS; gpu++)
        assert_true(fake_node.copied[gpu][gpu][NODE_HOST] && fake_node.copied[gpu][NODE_HOST][gpu]);
}

static void one_bad_pair_fails_its_cells_and_a_missing_one_skips_them(void **state)
{
    const char *pattern = "^transfer/memcpy/(both/)?from=device/to=pool/to-device=";
    size_t counts[STATUS_COUNT];

    (void)state;
    fake_node = (struct fake_node){.loses_from = 6, .loses_to = 1};
    run_on(6, NODE_GPUS, pattern, counts);
    assert_true(counts[STATUS_FAIL] == 2 && counts[STATUS_PASS] == 12);
    run_on(1, NODE_GPUS, pattern, counts); /* where it is the copy beside the timed one */
    assert_true(counts[STATUS_FAIL] == 1 && counts[STATUS_PASS] == 13);

    fake_node = (struct fake_node){.cut_off[2] = true};
    run_on(3, 4, pattern, counts);
    assert_true(counts[STATUS_PASS] == 4 && counts[STATUS_SKIP] == 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_ordered_pair_is_copied_in_every_way),
        cmocka_unit_test(all_gpus_copy_to_the_host_at_once),
        cmocka_unit_test(one_bad_pair_fails_its_cells_and_a_missing_one_skips_them),
    };
    struct error error;

    if (executor_open(&executor, &(struct executor_setup){0}, &error) != 0)
        return 1;
    return cmocka_run_group_tests(tests, NULL, NULL);
}
