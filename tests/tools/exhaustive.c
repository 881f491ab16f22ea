/*
 * Judges the tuner, for tune_quality.sh. Sizes are in MiB.
 *   exhaustive PATTERN HOT TRAFFIC                        prints the seconds that memlens_tune takes, and its setting
 *   exhaustive PATTERN HOT TRAFFIC SETTING [SETTING]      times the function's setting, and the command's
 * A setting is five words: set-aside, window bytes, hitRatio, whether misses stream, and variant. The timing here
 * shares no code with the library's.
 */
#include <string.h>

#include "libmemlens/src/candidates.h"
#include "libmemlens/src/clock.h"
#include "libmemlens/src/statistics.h"
#include "tests/tools/hot_set_fixture.h"

enum { SETTING_WORDS = 5, KEPT = 6, PAIRS = 15, STEPS_OF_SET_ASIDE = 10 };

static double time_setting(struct fixture *fixture, const struct memlens_setting *setting, int steps)
{
    cudaStreamAttrValue value = {
        .accessPolicyWindow = {fixture->job.hot, setting->window_bytes, setting->hit_ratio,
                               cudaAccessPropertyPersisting,
                               setting->misses_stream ? cudaAccessPropertyStreaming : cudaAccessPropertyNormal}};
    cudaEvent_t start, stop;
    float milliseconds;

    MUST(cudaEventCreate(&start));
    MUST(cudaEventCreate(&stop));
    MUST(cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, setting->set_aside));
    MUST(cudaCtxResetPersistingL2Cache());
    MUST(cudaStreamSetAttribute(fixture->stream, cudaStreamAttributeAccessPolicyWindow, &value));
    for (int step = -steps; step < steps; step++) {
        if (step == 0)
            MUST(cudaEventRecord(start, fixture->stream));
        MUST(fixture_step(fixture, setting, fixture->stream));
    }
    MUST(cudaEventRecord(stop, fixture->stream));
    MUST(cudaEventSynchronize(stop));
    MUST(cudaEventElapsedTime(&milliseconds, start, stop));
    MUST(cudaEventDestroy(start));
    MUST(cudaEventDestroy(stop));
    return milliseconds;
}

static double speedup(struct fixture *fixture, const struct memlens_setting *setting,
                      const struct memlens_setting *baseline)
{
    double ratios[PAIRS];

    for (size_t i = 0; i < PAIRS; i++)
        ratios[i] = time_setting(fixture, baseline, 2) / time_setting(fixture, setting, 2);
    return median_in_place(ratios, PAIRS);
}

struct leaders {
    struct memlens_setting settings[KEPT];
    double times[KEPT];
    size_t count;
};

static void consider(struct fixture *fixture, struct memlens_setting setting, struct leaders *leaders)
{
    double time = time_setting(fixture, &setting, 1);
    size_t slot = leaders->count;

    if (slot == KEPT) {
        slot = 0;
        for (size_t i = 1; i < KEPT; i++)
            if (leaders->times[i] > leaders->times[slot])
                slot = i;
        if (time >= leaders->times[slot])
            return;
    } else {
        leaders->count++;
    }
    leaders->settings[slot] = setting;
    leaders->times[slot] = time;
}

/* Up to 89 windows at each of 11 set-asides. A hint in the kernel overrides a window, so those variants need none. */
static double best_speedup(struct fixture *fixture, int variant, const struct memlens_setting *baseline)
{
    size_t widest = widest_window(fixture->window_max);
    size_t whole = fixture->job.hot_bytes < widest ? fixture->job.hot_bytes : widest;
    struct leaders leaders = {.count = 0};
    double best = 1;

    for (size_t step = 0; step <= STEPS_OF_SET_ASIDE; step++) {
        struct memlens_setting setting = {fixture->set_aside_max * step / STEPS_OF_SET_ASIDE, .variant = variant};

        consider(fixture, setting, &leaders);
        for (size_t window = 0; variant < 2 && window < 80; window++) {
            setting.window_bytes = whole * (window % 4 + 1) / 4;
            setting.hit_ratio = (float)(int)(window / 4 % 10 + 1) / 10;
            setting.misses_stream = window >= 40;
            consider(fixture, setting, &leaders);
        }
        /* The peak is narrow, and lies where a window nearly fills the set-aside. */
        for (size_t part = 26; variant < 2 && part <= 33; part++) {
            size_t bytes = setting.set_aside / 32 * part;

            if (bytes && bytes < whole)
                consider(fixture, (struct memlens_setting){setting.set_aside, NULL, bytes, 1, .variant = variant},
                         &leaders);
        }
    }
    for (size_t i = 0; i < leaders.count; i++) {
        double found = speedup(fixture, &leaders.settings[i], baseline);

        best = found > best ? found : best;
    }
    return best;
}

static struct memlens_setting parse_setting(char **words)
{
    return (struct memlens_setting){.set_aside = strtoull(words[0], NULL, 10),
                                    .window_bytes = strtoull(words[1], NULL, 10),
                                    .hit_ratio = strtof(words[2], NULL),
                                    .misses_stream = (int)strtol(words[3], NULL, 10),
                                    .variant = (int)strtol(words[4], NULL, 10)};
}

static void tune(struct fixture *fixture)
{
    struct memlens_workload workload = fixture_workload(fixture);
    struct memlens_tuning tuning;
    double start = clock_seconds();

    MUST(memlens_tune(&workload, &tuning, NULL));
    printf("%.2f %zu %zu %g %d %d\n", clock_seconds() - start, tuning.setting.set_aside, tuning.setting.window_bytes,
           (double)tuning.setting.hit_ratio, tuning.setting.misses_stream, tuning.setting.variant);
}

int main(int argc, char **argv)
{
    REQUIRE(argc >= 4 && (argc - 4) % SETTING_WORDS == 0);

    struct fixture fixture = fixture_open(strcmp(argv[1], "gather") == 0 ? REUSE_GATHER : REUSE_SWEEP,
                                          strtoull(argv[2], NULL, 10) * MIB, strtoull(argv[3], NULL, 10) * MIB);
    const struct memlens_setting baseline = {.set_aside = set_aside_now()};
    double best = 1;

    if (argc == 4)
        tune(&fixture);
    for (int word = 4, variant = 0; word < argc; word += SETTING_WORDS) {
        struct memlens_setting setting = parse_setting(&argv[word]);

        for (; variant < (word == 4 ? 1 : 4); variant++) {
            double found = best_speedup(&fixture, variant, &baseline);

            best = found > best ? found : best;
        }
        printf("%.3f %.3f ", speedup(&fixture, &setting, &baseline), best);
    }
    fixture_close(&fixture);
    return 0;
}
