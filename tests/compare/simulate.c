/*
 * Writes made-up runs with the shape and noise of real ones, for tests and benchmarks of compare and fleet.
 *
 * usage: simulate FOLDER [cards=1] [repeats=1] [cells=1200] [seed=1] [slow=0] [loss=0.05] [noise=1] [driver=1.0]
 *                        [hosts=0] [nights=0] [step=0] [bad=0]
 *
 * Card N is on host nodeN and is the same card for every seed; the seed chooses the runs. The `slow` cards, spread
 * evenly and named on standard output, lose `loss` in every timing on the GPU. `noise` scales all scatter. With
 * `hosts`, the cards are dealt out over that many hosts, and have cells that scatter as those on real hosts do.
 * `nights` are repeats a day apart, from 2026-01-01. From night `step` on, the driver is newer and the bandwidth of
 * device memory has lost `loss`; on night `bad` alone, every timing on the GPU has lost twice that.
 */
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

#include "base/table/csv.h"
#include "libmemlens/src/statistics.h"

struct settings {
    double cards, repeats, cells, seed, slow, loss, noise, hosts, nights, step, bad;
    const char *driver;
};

/* Relative deviations: between cards, between runs and between samples. */
static const struct family {
    const char *group, *agent, *memory, *metric, *unit;
    double bytes, value, card, run, sample;
    int twentieths; /* of the cells */
} families[] = {
    {"bandwidth", "gpu", "device", "bandwidth", "GB/s", 2147483648.0, 3000, 0.003, 0.001, 0.002, 7},
    {"bandwidth", "gpu", "device", "bandwidth", "GB/s", 16777216, 6000, 0.005, 0.003, 0.004, 2},
    {"bandwidth", "gpu", "pinned", "bandwidth", "GB/s", 67108864, 50, 0.01, 0.01, 0.01, 4},
    {"bandwidth", "cpu", "pinned", "bandwidth", "GB/s", 67108864, 12, 0.02, 0.03, 0.03, 2},
    {"latency", "gpu", "device", "latency", "ns", 1073741824, 400, 0.003, 0.001, 0.001, 1},
    {"persistence", "gpu", "device", "bandwidth", "GB/s", 16777216, 4000, 0.005, 0.003, 0.004, 4},
};

static double uniform(uint64_t *state)
{
    uint64_t mixed = *state += 0x9E3779B97F4A7C15ULL;

    mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9ULL;
    mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EBULL;
    return ((double)((mixed ^ mixed >> 31) >> 11) + 0.5) / (double)(1ULL << 53);
}

/* Normal, but one draw in a hundred is twice as far out: real timings have heavy tails. */
static double scatter(uint64_t *state)
{
    double radius = sqrt(-2 * log(uniform(state))), angle = 2 * M_PI * uniform(state);

    return radius * cos(angle) * (uniform(state) < 0.01 ? 2 : 1);
}

struct writer {
    const struct settings *settings;
    struct text out;
    struct row blank;
    size_t rows;
    uint64_t card_state, run_state;
};

static void put(struct writer *writer, const struct row *row)
{
    csv_append_row(&writer->out, row);
    writer->rows++;
}

static void put_words(struct writer *writer, enum row_class row_class, const char *case_id, const char *metric,
                      const char *text, double value)
{
    struct row row = writer->blank;

    row.row_class = row_class;
    row.case_id = case_id;
    row.metric = metric;
    row.text = text;
    row.value = value;
    put(writer, &row);
}

static void put_figure(struct writer *writer, struct row row, double centre, double deviation)
{
    double samples[8];

    for (size_t i = 0; i < COUNT_OF(samples); i++)
        samples[i] = centre * exp(writer->settings->noise * deviation * scatter(&writer->run_state));

    struct summary summary = summarise(samples, COUNT_OF(samples));

    row.value = summary.median;
    row.low = summary.low;
    row.high = summary.high;
    row.samples = samples;
    row.sample_count = COUNT_OF(samples);
    put(writer, &row);
}

static void put_family(struct writer *writer, const struct family *family, double speed)
{
    double noise = writer->settings->noise;
    double shared = family->card * scatter(&writer->card_state) + noise * family->run * scatter(&writer->run_state) / 2;
    bool latency = same_string(family->metric, "latency");
    char case_id[160];

    for (int i = 0; i < (int)writer->settings->cells * family->twentieths / 20; i++) {
        struct row row = writer->blank;
        double own =
            family->card * scatter(&writer->card_state) / 3 + noise * family->run * scatter(&writer->run_state);
        double factor = same_string(family->agent, "cpu") ? 1 : latency ? 1 / speed : speed;

        FORMAT_STRING(case_id, "%s/kernel%d/agent=%s/memory=%s/hint=streaming/route=associate/size=%.0fMiB",
                      family->group, i, family->agent, family->memory, family->bytes / (double)MIB);
        row.case_id = case_id;
        row.row_class = CLASS_MEASUREMENT;
        row.agent = family->agent;
        row.memory = family->memory;
        row.bytes = family->bytes;
        row.params = "cache=cold";
        row.metric = family->metric;
        row.unit = family->unit;
        row.better = latency ? BETTER_LOWER : BETTER_HIGHER;
        put_figure(writer, row, family->value * (1 - i % 7 / 50.0) * exp(shared + own) * factor, family->sample);
        if (!same_string(family->group, "persistence"))
            continue;
        row.metric = "speedup";
        row.unit = "x";
        put_figure(writer, row, 1.2, family->sample);
        row.metric = "resident";
        row.unit = "share";
        put_figure(writer, row, 0.9, family->sample);
    }
}

/*
 * The widest factors seen: between hosts, between runs for a kind and kernel together, and for one cell. The first two
 * are spread evenly, and the last is four deviations each way.
 */
static const struct host_family {
    const char *prefix, *agent, *metric, *works, *kinds;
    int variants;
    double value, host, run, cell;
} host_families[] = {
    {"bandwidth", "gpu", "bandwidth", "read,write,copy", "pinned,registered,host-pool,host-vmm", 13, 45, 1.25, 1.10,
     1.2},
    {"latency", "gpu", "latency", "chase", "pinned,registered,host-pool,host-vmm", 3, 1200, 1.09, 1.02, 1.04},
    {"latency/classify", "cpu", "latency", "memlens,runtime,singular,plural,inspect", "device,pageable", 1, 120, 1.2,
     1.18, 1.15},
    {"bandwidth", "cpu", "bandwidth", "read,write,copy", "pageable,pinned,registered", 4, 12, 1.8, 1.4, 2.2},
};

static double spread_evenly(double widest, uint64_t *state)
{
    return log(widest) * (uniform(state) - 0.5);
}

static void put_host_family(struct writer *writer, const struct host_family *family, uint64_t host_state)
{
    double of_host = spread_evenly(family->host, &host_state);
    double of_run = spread_evenly(sqrt(family->run), &writer->run_state);
    bool latency = same_string(family->metric, "latency");
    char case_id[160], work[16], kind[16];
    struct row row = writer->blank;

    row.case_id = case_id;
    row.row_class = CLASS_MEASUREMENT;
    row.agent = family->agent;
    row.kernel = latency ? "" : work;
    row.memory = kind;
    row.bytes = 64 * MIB;
    row.metric = family->metric;
    row.unit = latency ? "ns" : "GB/s";
    row.better = latency ? BETTER_LOWER : BETTER_HIGHER;
    for (const char *works = family->works; list_next(&works, ',', work, sizeof work);) {
        for (const char *kinds = family->kinds; list_next(&kinds, ',', kind, sizeof kind);) {
            double shared = of_host + of_run + spread_evenly(sqrt(family->run), &writer->run_state);

            for (int i = 0; i < family->variants; i++) {
                FORMAT_STRING(case_id, "%s/%s/agent=%s/memory=%s/variant=%d", family->prefix, work, family->agent, kind,
                              i);
                put_figure(writer, row,
                           family->value * exp(shared + log(family->cell) / 8 * scatter(&writer->run_state)), 0.01);
            }
        }
    }
}

static bool write_run(const struct settings *settings, const char *folder, int card, int repeat, bool slow)
{
    int host_number = settings->hosts >= 1 ? (card - 1) % (int)settings->hosts + 1 : card;
    char run[64], host[32], uuid[64], name[4096];
    struct writer writer = {settings, .blank = row_empty(), .card_state = (uint64_t)card << 32,
                            .run_state =
                                ((uint64_t)settings->seed << 44) + ((uint64_t)card << 16) + (uint64_t)repeat + 1};

    bool stepped = settings->step >= 1 && repeat >= (int)settings->step;
    double speed = slow ? 1 - settings->loss : repeat == (int)settings->bad ? 1 - 2 * settings->loss : 1;
    struct tm day = {.tm_year = 126, .tm_mday = settings->nights >= 1 ? repeat : 1};

    timegm(&day);
    FORMAT_STRING(run, "%d%02d%02dT020000Z-%.0f-%d-%d", 1900 + day.tm_year, day.tm_mon + 1, day.tm_mday, settings->seed,
                  card, repeat);
    FORMAT_STRING(host, "node%d", host_number);
    FORMAT_STRING(uuid, "GPU-%08d-0000-0000-0000-000000000000", card);
    writer.blank.origin =
        (struct origin){run, host, "x86_64", "Simulated GPU", uuid, stepped ? "2.0" : settings->driver, "cuda-0.0.0"};
    csv_append_header(&writer.out);
    put_words(&writer, CLASS_FACT, "fact/selection", "value", "--preset default", NAN);
    put_words(&writer, CLASS_FACT, "fact/version", "value", "0.1.0", NAN);
    put_words(&writer, CLASS_FACT, "fact/sm_clock", "value", "", 1980);
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        bool on_device = same_string(families[i].memory, "device");
        bool steps = stepped && on_device && same_string(families[i].metric, "bandwidth");

        if (settings->hosts < 1 || on_device)
            put_family(&writer, &families[i], steps ? speed * (1 - settings->loss) : speed);
    }
    for (size_t i = 0; settings->hosts >= 1 && i < COUNT_OF(host_families); i++)
        put_host_family(&writer, &host_families[i], (uint64_t)host_number << 40 | i);
    for (int i = 0; i < (int)settings->cells / 2; i++) {
        FORMAT_STRING(name, "classify/pointer%d", i);
        put_words(&writer, CLASS_CHECK, name, "type", "", NAN);
        FORMAT_STRING(name, "abi/detail%d", i);
        put_words(&writer, CLASS_OBSERVATION, name, "answer", i % 2 ? "same" : "8", NAN);
    }
    put_words(&writer, CLASS_FACT, "fact/complete", "value", "", (double)writer.rows + 1);
    FORMAT_STRING(name, "%s/node%d-%d.csv", folder, card, repeat);

    FILE *file = fopen(name, "w");
    bool written = file && !writer.out.failed && fputs(writer.out.data, file) >= 0;

    written &= file && fclose(file) == 0;
    if (!written)
        perror(name);
    text_free(&writer.out);
    return written;
}

static bool take_setting(struct settings *settings, const char *argument)
{
    const struct {
        const char *prefix;
        double *value;
    } numbers[] = {{"cards=", &settings->cards}, {"repeats=", &settings->repeats}, {"cells=", &settings->cells},
                   {"seed=", &settings->seed},   {"slow=", &settings->slow},       {"loss=", &settings->loss},
                   {"noise=", &settings->noise}, {"hosts=", &settings->hosts},     {"nights=", &settings->nights},
                   {"step=", &settings->step},   {"bad=", &settings->bad}};

    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        if (starts_with(argument, numbers[i].prefix)) {
            *numbers[i].value = strtod(argument + strlen(numbers[i].prefix), NULL);
            return true;
        }
    }
    if (!starts_with(argument, "driver="))
        return false;
    settings->driver = argument + strlen("driver=");
    return true;
}

int main(int argc, char **argv)
{
    struct settings settings = {1, 1, 1200, 1, 0, 0.05, 1, 0, 0, 0, 0, "1.0"};
    bool understood = argc > 1;

    for (int i = 2; i < argc; i++)
        understood &= take_setting(&settings, argv[i]);
    if (!understood || settings.slow > settings.cards) {
        fputs("usage: simulate FOLDER [NAME=VALUE...], with the names in tests/compare/simulate.c\n", stderr);
        return 2;
    }
    mkdir(argv[1], 0777);

    int stride = settings.slow >= 1 ? (int)(settings.cards / settings.slow) : 0;

    for (int card = 1; card <= (int)settings.cards; card++) {
        bool slow = stride && card % stride == 0 && card / stride <= (int)settings.slow;

        if (slow)
            printf("node%d\n", card);
        for (int repeat = 1; repeat <= (int)fmax(settings.repeats, settings.nights); repeat++)
            if (!write_run(&settings, argv[1], card, repeat, slow))
                return 1;
    }
    return 0;
}
