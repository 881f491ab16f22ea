#include "libmemlens/src/side_rule.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { CHUNK = MEMLENS_CHUNK_BYTES, PAGE = MEMLENS_PAGE_BYTES, PAGE_CHUNKS = PAGE / CHUNK, WORDS_A_PAGE = 8 };

/* Disturbances only add time, so each further attempt takes the least of more timings. */
enum { TIMINGS_LEAST = 7, TIMINGS_MOST = 28 };

/* The share of their mean by which times differ from it at the least, on average, if half of them cross to a far side.
 */
#define TWO_SIDED_SPREAD 0.1

struct survey {
    struct gpu_tools *tools;
    uint64_t *words;
    struct timed_atomic *times;
    size_t count;
};

static int survey_open(struct survey *survey, struct gpu_tools *tools, size_t count)
{
    *survey = (struct survey){tools, calloc(count, sizeof *survey->words), calloc(count, sizeof *survey->times), count};
    if (survey->words && survey->times)
        return MEMLENS_OK;
    gpu_tools_fail(tools, "out of host memory");
    return MEMLENS_OUT_OF_MEMORY;
}

static void survey_close(struct survey *survey)
{
    free(survey->words);
    free(survey->times);
}

static unsigned parity(uint64_t bits)
{
    return (unsigned)__builtin_parityll(bits);
}

unsigned side_rule_judge(const struct side_rule *rule, struct timed_atomic time)
{
    unsigned own = time.cycles ? rule->sides[time.multiprocessor] : MEMLENS_NO_SIDE;

    return own == MEMLENS_NO_SIDE ? own : own ^ (time.cycles > rule->thresholds[time.multiprocessor]);
}

/*
 * To learn, each multiprocessor times a word of every chunk of one page. This is the index of that word. They begin at
 * different chunks, so that none waits for another.
 */
static size_t place_of(const struct survey *survey, size_t multiprocessor, size_t chunk)
{
    size_t count = survey->tools->multiprocessors;

    return (chunk + 3 * multiprocessor) % PAGE_CHUNKS * count + multiprocessor;
}

/* Half of a page is near, so the mean time is the threshold. Returns the widest spread, or NAN if a word is untimed. */
static double find_thresholds(const struct survey *survey, struct side_rule *rule)
{
    size_t count = survey->tools->multiprocessors;
    double widest = 0;

    for (size_t first = 0; first < count; first++) {
        double mean = 0, deviation = 0;

        if (!survey->times[first].cycles)
            return NAN;
        for (size_t i = first; i < survey->count; i += count)
            mean += survey->times[i].cycles / (double)PAGE_CHUNKS;
        for (size_t i = first; i < survey->count; i += count)
            deviation += fabs(survey->times[i].cycles - mean) / PAGE_CHUNKS;
        widest = fmax(widest, deviation / mean);
        rule->thresholds[survey->times[first].multiprocessor] = mean;
        rule->multiprocessor_count = MAX(rule->multiprocessor_count, survey->times[first].multiprocessor + 1u);
    }
    return widest;
}

static bool is_far(const struct survey *survey, const struct side_rule *rule, size_t multiprocessor, size_t chunk)
{
    struct timed_atomic time = survey->times[place_of(survey, multiprocessor, chunk)];

    return time.cycles > rule->thresholds[time.multiprocessor];
}

/*
 * The mask comes from one multiprocessor's times for the chunks at powers of two, and each multiprocessor's side from
 * its time for the first chunk. Every other time must then be what those two predict.
 */
static bool fit_rule(const struct survey *survey, struct side_rule *rule)
{
    size_t count = survey->tools->multiprocessors, lowest = 0, on_side_1 = 0;

    for (size_t i = 0; i < count; i++)
        lowest = survey->times[i].multiprocessor < survey->times[lowest].multiprocessor ? i : lowest;

    bool first_is_far = is_far(survey, rule, lowest, 0);

    for (uint32_t chunk = 1; chunk < PAGE_CHUNKS; chunk *= 2)
        rule->mask |= is_far(survey, rule, lowest, chunk) != first_is_far ? chunk * CHUNK : 0;
    for (size_t i = 0; i < count; i++) {
        unsigned side = is_far(survey, rule, i, 0) != first_is_far;

        for (size_t chunk = 0; chunk < PAGE_CHUNKS; chunk++)
            if (is_far(survey, rule, i, chunk) != (first_is_far ^ side ^ parity(chunk * CHUNK & rule->mask)))
                return false;
        rule->sides[survey->times[i].multiprocessor] = (unsigned char)side;
        on_side_1 += side;
    }
    return on_side_1 && (rule->mask & CHUNK);
}

static int learn_on(struct survey *survey, uint64_t page, struct side_rule *rule)
{
    struct gpu_tools *tools = survey->tools;
    double spread = NAN;

    for (size_t i = 0; i < tools->multiprocessors; i++)
        for (size_t chunk = 0; chunk < PAGE_CHUNKS; chunk++)
            survey->words[place_of(survey, i, chunk)] =
                page + chunk * CHUNK + scramble_below((uint32_t)i, chunk, CHUNK / 4) * sizeof(uint32_t);
    for (unsigned timings = TIMINGS_LEAST; timings <= TIMINGS_MOST; timings *= 2) {
        *rule = (struct side_rule){0};
        memset(rule->sides, MEMLENS_NO_SIDE, sizeof rule->sides);
        if (!time_atomics(tools, survey->words, survey->count, timings, survey->times))
            return MEMLENS_CUDA_FAILED;
        spread = find_thresholds(survey, rule);
        if (!isnan(spread) && fit_rule(survey, rule))
            return MEMLENS_OK;
    }
    if (spread < TWO_SIDED_SPREAD) {
        gpu_tools_fail(tools, "this GPU's L2 has one side: all memory is about equally near to each multiprocessor");
        return MEMLENS_ONE_SIDE;
    }
    gpu_tools_fail(tools, isnan(spread) ? "L2's sides cannot be told: some multiprocessors are busy"
                                        : "L2's sides cannot be told: the times follow no rule, or the GPU is busy");
    return MEMLENS_UNCLEAR;
}

int side_rule_learn(struct gpu_tools *tools, struct side_rule *rule)
{
    struct survey survey;
    CUdeviceptr memory;

    if (tools->is_mig) {
        gpu_tools_fail(tools, "L2's sides cannot be told under MIG");
        return MEMLENS_UNCLEAR;
    }
    if (!TOOLS_CALL(tools, cuMemAlloc, &memory, 2 * (size_t)PAGE))
        return MEMLENS_CUDA_FAILED;

    int status = survey_open(&survey, tools, (size_t)tools->multiprocessors * PAGE_CHUNKS);

    if (status == MEMLENS_OK)
        status = learn_on(&survey, (memory + PAGE - 1) / PAGE * PAGE, rule);
    survey_close(&survey);
    tools->driver->cuMemFree(memory);
    return status;
}

int count_sides(struct gpu_tools *tools)
{
    struct side_rule rule;
    int status = side_rule_learn(tools, &rule);

    return status == MEMLENS_OK ? 2 : status == MEMLENS_ONE_SIDE;
}

size_t pages_under(uint64_t buffer, size_t bytes)
{
    return (buffer + bytes - 1) / PAGE - buffer / PAGE + 1;
}

/* A page's first word gives its side, and the others must agree. */
static bool fit_pages(const struct survey *survey, const struct side_rule *rule, unsigned char *pages)
{
    for (size_t i = 0; i < survey->count; i++) {
        unsigned side = side_rule_judge(rule, survey->times[i]);
        unsigned of_page = side ^ parity(survey->words[i] & rule->mask);

        if (side == MEMLENS_NO_SIDE || (i % WORDS_A_PAGE && pages[i / WORDS_A_PAGE] != of_page))
            return false;
        pages[i / WORDS_A_PAGE] = (unsigned char)of_page;
    }
    return true;
}

static int map_pages(struct survey *survey, const struct side_rule *rule, unsigned char *pages)
{
    for (unsigned timings = TIMINGS_LEAST; timings <= TIMINGS_MOST; timings *= 2) {
        if (!time_atomics(survey->tools, survey->words, survey->count, timings, survey->times))
            return MEMLENS_CUDA_FAILED;
        if (fit_pages(survey, rule, pages))
            return MEMLENS_OK;
    }
    gpu_tools_fail(survey->tools, "L2's sides cannot be told: this buffer does not follow the GPU's rule, or the GPU "
                                  "is busy");
    return MEMLENS_UNCLEAR;
}

/* A word from each eighth of what the buffer has of a page. */
int side_rule_map(struct gpu_tools *tools, const struct side_rule *rule, uint64_t buffer, size_t bytes,
                  unsigned char *pages)
{
    struct survey survey;
    int status = survey_open(&survey, tools, pages_under(buffer, bytes) * WORDS_A_PAGE);

    for (size_t i = 0; status == MEMLENS_OK && i < survey.count; i++) {
        uint64_t page = (buffer / PAGE + i / WORDS_A_PAGE) * PAGE, start = MAX(page, buffer);
        uint32_t words = (uint32_t)((MIN(page + PAGE, buffer + bytes) - start) / sizeof(uint32_t));

        survey.words[i] =
            start + (i % WORDS_A_PAGE * words + scramble_below(1, i, words)) / WORDS_A_PAGE * sizeof(uint32_t);
    }
    if (status == MEMLENS_OK)
        status = map_pages(&survey, rule, pages);
    survey_close(&survey);
    return status;
}
