#include "cli/print/tune.h"

#include <math.h>

enum { WINDOW_WORDS_BYTES = 64, REVISION = 4 };

static const char *const variant_words[VARIANT_COUNT] = {"none", "streaming traffic", "persisting hot set", "both",
                                                         "streaming hot set"};

static double mebibytes(size_t bytes)
{
    return (double)bytes / (double)MIB;
}

static void describe_window(const struct memlens_setting *setting, char words[WINDOW_WORDS_BYTES])
{
    if (!setting->window_bytes)
        snprintf(words, WINDOW_WORDS_BYTES, "none");
    else if (setting->hit_ratio == 1)
        snprintf(words, WINDOW_WORDS_BYTES, "%.4g MiB", mebibytes(setting->window_bytes));
    else
        snprintf(words, WINDOW_WORDS_BYTES, "%.4g MiB, hitRatio %.2f, rest %s", mebibytes(setting->window_bytes),
                 (double)setting->hit_ratio, setting->misses_stream ? "streaming" : "normal");
}

/*
 * The best setting with a kernel edit if the chosen one has none, and the other way round, by the same rule for ties.
 * NULL if it gains too little.
 */
static const struct memlens_candidate *find_alternative(const struct tuning_answer *answer)
{
    const struct memlens_candidate *fastest = NULL, *best = NULL;

    for (size_t i = 0; answer->tuning.advice == MEMLENS_ADVICE_APPLY && i < answer->tuning.ranked; i++) {
        const struct memlens_candidate *candidate = &answer->ranking[i];

        if (!candidate->setting.variant == !answer->tuning.setting.variant)
            continue;
        if (!fastest)
            fastest = best = candidate;
        if (candidate->speedup * TIE >= fastest->speedup && setting_is_simpler(&candidate->setting, &best->setting))
            best = candidate;
    }
    return best && best->speedup >= LEAST_SPEEDUP ? best : NULL;
}

static const char *edit_words(const struct memlens_setting *setting)
{
    return setting->variant ? "with a kernel edit" : "without a kernel edit";
}

static const char *remark(const struct memlens_setting *setting, const struct tuning_answer *answer,
                          const struct memlens_candidate *alternative, const struct gpu *gpu)
{
    size_t widest = widest_window(gpu->window_max), whole = answer->hot_bytes < widest ? answer->hot_bytes : widest;

    if (setting->index == 0)
        return "as it is";
    if (setting->index == answer->tuning.setting.index)
        return "chosen";
    if (alternative && setting->index == alternative->setting.index)
        return setting->variant ? "the choice with a kernel edit" : "the choice without a kernel edit";
    if (!setting->variant && setting->set_aside == gpu->set_aside_max && setting->window_bytes == whole &&
        setting->hit_ratio == 1)
        return "the largest set-aside";
    return "";
}

/* Most candidates nearly tie, so the table has the best of each sort, and those that there is a remark on. */
static void print_table(FILE *out, const struct tuning_answer *answer, const struct memlens_candidate *alternative,
                        const struct gpu *gpu)
{
    bool shown[VARIANT_COUNT][2] = {{false}};
    char window[WINDOW_WORDS_BYTES];

    fprintf(out, "%4s  %8s  %13s  %-18s  %s\n", "rank", "speed-up", "set-aside MiB", "in-kernel hints", "window");
    for (size_t i = 0; i < answer->tuning.ranked; i++) {
        const struct memlens_setting *setting = &answer->ranking[i].setting;
        bool *sort_shown = &shown[setting->variant][setting->window_bytes > 0];
        const char *note = remark(setting, answer, alternative, gpu);
        bool window_is_overridden = setting->window_bytes && setting->variant & VARIANT_PERSISTING_HOT_SET;

        if ((*sort_shown || window_is_overridden) && !*note)
            continue;
        *sort_shown = true;
        describe_window(setting, window);
        fprintf(out, "%4zu  %8.3f  %13.3f  %-18s  %s%s%s\n", i + 1, answer->ranking[i].speedup,
                mebibytes(setting->set_aside), variant_words[setting->variant], window, *note ? "  <- " : "", note);
    }
    fprintf(
        out,
        "\nRanks are by speed among all %zu candidates. The table has the fastest of each kind of hint, with a\n"
        "window and without, and those with a remark. Speeds within %.1f%% of the fastest are a tie, which goes to\n"
        "a setting without a kernel edit, then to the smallest set-aside, then to one without a window.\n",
        answer->tuning.ranked, 100 * (TIE - 1));
}

static void print_code(FILE *out, const struct memlens_setting *setting, const struct gpu *gpu)
{
    if (setting->set_aside != gpu->set_aside_default)
        fprintf(out, "    cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, %zu);\n", setting->set_aside);
    if (setting->window_bytes)
        fprintf(out,
                "    cudaStreamAttrValue value = {};\n"
                "    value.accessPolicyWindow = {(void *)hot, %zu, %.4ff, cudaAccessPropertyPersisting, "
                "cudaAccessProperty%s};\n"
                "    cudaStreamSetAttribute(stream, cudaStreamAttributeAccessPolicyWindow, &value);\n",
                setting->window_bytes, (double)setting->hit_ratio, setting->misses_stream ? "Streaming" : "Normal");
    if (setting->variant == VARIANT_STREAMING_REST)
        fputs("    // In the kernel, in place of hot[j]. It streams what lies outside the window:\n"
              "    __ldcs(&hot[j])\n",
              out);
    else if (setting->variant)
        fputs("    // At the top of the kernel, with <cuda/annotated_ptr>:\n", out);
    if (setting->variant & VARIANT_STREAMING_TRAFFIC)
        fputs("    in = cuda::associate_access_property(in, cuda::access_property::streaming{});\n"
              "    out = cuda::associate_access_property(out, cuda::access_property::streaming{});\n",
              out);
    if (setting->variant & VARIANT_PERSISTING_HOT_SET)
        fputs("    hot = cuda::associate_access_property(hot, cuda::access_property::persisting{});\n", out);
}

void print_tuning(FILE *out, const struct tuning_answer *answer, const struct gpu *gpu)
{
    const struct memlens_tuning *tuning = &answer->tuning;
    const struct memlens_candidate *alternative = find_alternative(answer);

    fprintf(out, "%s: a hot set of %.4g MiB against %.4g MiB in and out; a step takes %.0f us; %zu candidates\n\n",
            gpu->name, mebibytes(answer->hot_bytes), mebibytes(answer->traffic_bytes), tuning->baseline_seconds * 1e6,
            tuning->ranked);
    print_table(out, answer, alternative, gpu);
    if (tuning->advice != MEMLENS_ADVICE_APPLY) {
        fprintf(out, "\nChange nothing: %s.\n", tuning->reason);
        return;
    }
    fprintf(out, "\nConfirmed in fresh runs: %.3f times as fast (95%% interval %.3f to %.3f).\n", tuning->speedup,
            tuning->low, tuning->high);
    if (answer->placements > 1)
        fprintf(out, "That is the median over %zu placements of the arrays, as the gain depends on a buffer's pages.\n",
                answer->placements);
    if (!isnan(tuning->resident_before + tuning->resident_after))
        fprintf(out, "The share of the hot set in L2 goes from %.2f to %.2f.\n", tuning->resident_before,
                tuning->resident_after);
    fprintf(out, "An unhinted copy then runs at %.0f%% of its speed. To apply it, %s:\n\n", 100 * tuning->copy_speed,
            edit_words(&tuning->setting));
    print_code(out, &tuning->setting, gpu);
    if (!alternative)
        return;
    fprintf(out, "\nOr instead, %s (%.3f times as fast in the search; not confirmed):\n\n",
            edit_words(&alternative->setting), alternative->speedup);
    print_code(out, &alternative->setting, gpu);
}

struct setting_row {
    struct row row;
    char id[CASE_ID_BYTES], params[200];
};

static void describe_setting(struct setting_row *out, const struct memlens_setting *setting,
                             const struct tuning_answer *answer, const char *flags)
{
    static const char *const on[VARIANT_COUNT] = {"nothing", "traffic", "hot", "both", "rest"};

    FORMAT_STRING(out->params, "traffic=%zu on=%s window=%zu share=%.4g misses=%s", answer->traffic_bytes,
                  on[setting->variant], setting->window_bytes, (double)setting->hit_ratio,
                  setting->misses_stream ? "streaming" : "normal");
    out->row = row_empty();
    out->row.case_id = out->id;
    out->row.revision = REVISION;
    out->row.row_class = CLASS_MEASUREMENT;
    out->row.agent = "gpu";
    out->row.memory = "device";
    out->row.bytes = (double)answer->hot_bytes;
    out->row.set_aside = (double)setting->set_aside;
    out->row.params = out->params;
    out->row.flags = flags;
    out->row.metric = "speedup";
    out->row.unit = "x";
    out->row.better = BETTER_HIGHER;
}

void record_tuning(struct recorder *recorder, const char *id, const struct tuning_answer *answer, const char *flags)
{
    const struct memlens_tuning *tuning = &answer->tuning;
    struct setting_row described;
    struct row *row = &described.row;

    for (size_t i = 0; i < tuning->ranked; i++) {
        describe_setting(&described, &answer->ranking[i].setting, answer, flags);
        FORMAT_STRING(described.id, "%s/candidate=%d", id, answer->ranking[i].setting.index);
        row->value = answer->ranking[i].speedup;
        recorder_add(recorder, row, NULL);
    }
    describe_setting(&described, &tuning->setting, answer, flags);
    FORMAT_STRING(described.id, "%s/chosen", id);
    row->value = tuning->speedup;
    row->low = tuning->low;
    row->high = tuning->high;
    row->text = tuning->reason;
    recorder_add(recorder, row, NULL);
}
