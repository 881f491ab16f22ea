/* The probe's arithmetic, on load times from a made-up GPU whose far hits are slower than its near misses. */
#include <math.h>
#include <stdlib.h>

#include "libmemlens/src/calibration.h"
#include "unit.h"

struct model {
    uint32_t dram_cycles, jitter;
    uint64_t seed;
};

static uint32_t load_time(struct model *model, uint32_t sample, bool hit)
{
    return 250 + scramble_below(9, sample, 400) + (hit ? 0 : model->dram_cycles) +
           (uint32_t)(random_next(&model->seed) % model->jitter);
}

static bool fit(struct model *model, uint32_t samples, struct calibration *calibration)
{
    static struct calibration_times times;

    for (uint32_t i = 0; i < samples; i++) {
        times.fastest_miss[i] = load_time(model, i, false);
        times.fresh_miss[i] = load_time(model, i, false);
        times.hit[i] = load_time(model, i, true);
        times.fresh_hit[i] = load_time(model, i, true);
    }
    return calibration_fit(calibration, samples, &times);
}

static void finds_the_resident_part(void **state)
{
    static struct calibration calibration;
    static uint32_t cycles[PROBE_SAMPLES];
    struct model model = {240, 40, 1};

    (void)state;
    for (int trial = 0; trial < 50; trial++) {
        uint32_t samples = 128 + (uint32_t)(random_next(&model.seed) % (PROBE_SAMPLES - 127));
        uint32_t resident = samples / 16 + (uint32_t)(random_next(&model.seed) % (samples * 7 / 8));
        struct memlens_reading reading;

        assert_true(fit(&model, samples, &calibration));
        for (uint32_t i = 0; i < samples; i++)
            cycles[i] = load_time(&model, i, i < resident);
        assert_true(calibration_read(&calibration, cycles, resident - 8, resident + 8, &reading));
        assert_true(reading.resident == 0.5 && reading.map[0] == 1);
        assert_true(calibration_read(&calibration, cycles, 0, samples, &reading));
        assert_true(reading.resident == (double)resident / samples);
        assert_true(reading.map[0] == 1 && reading.map[MEMLENS_MAP_PARTS - 1] == 0);
        /* With 8 samples or more on each side, a 95% interval is within 15% of the normal approximation's. */
        assert_float_equal(reading.error / (1.96 * sqrt(reading.resident * (1 - reading.resident) / samples)), 1, 0.15);
    }
}

static void gives_no_figure_where_hits_look_like_misses(void **state)
{
    static struct calibration calibration;

    (void)state;
    assert_false(fit(&(struct model){0, 40, 2}, PROBE_SAMPLES, &calibration));
    assert_false(fit(&(struct model){240, 300, 3}, PROBE_SAMPLES, &calibration));
}

static void states_the_share_of_loads_that_it_gets_wrong(void **state)
{
    static struct calibration calibration;
    struct model model = {240, 120, 4};
    double wrong[2] = {0, 0};

    (void)state;
    assert_true(fit(&model, PROBE_SAMPLES, &calibration));
    for (uint32_t i = 0; i < 100 * PROBE_SAMPLES; i++) {
        uint32_t sample = i % PROBE_SAMPLES;

        wrong[0] += load_time(&model, sample, false) < calibration.thresholds[sample];
        wrong[1] += load_time(&model, sample, true) >= calibration.thresholds[sample];
    }

    double share = fmax(wrong[0], wrong[1]) / (100 * PROBE_SAMPLES);

    assert_true(share > 0.01);
    assert_float_equal(calibration.error, share, 3 * sqrt(share / PROBE_SAMPLES));
}

static void leaves_out_what_was_not_measured(void **state)
{
    static struct calibration calibration;
    static uint32_t cycles[PROBE_SAMPLES];
    struct model model = {240, 40, 5};
    struct memlens_reading reading;

    (void)state;
    assert_true(fit(&model, PROBE_SAMPLES, &calibration));
    assert_false(calibration_read(&calibration, cycles, 0, PROBE_SAMPLES, &reading));
    for (uint32_t i = 0; i < PROBE_SAMPLES / 2; i++)
        cycles[i] = load_time(&model, i, false);
    assert_true(calibration_read(&calibration, cycles, 0, PROBE_SAMPLES, &reading));
    assert_true(reading.resident == 0 && isnan(reading.map[MEMLENS_MAP_PARTS - 1]));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_the_resident_part),
        cmocka_unit_test(gives_no_figure_where_hits_look_like_misses),
        cmocka_unit_test(states_the_share_of_loads_that_it_gets_wrong),
        cmocka_unit_test(leaves_out_what_was_not_measured),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
