#include "analysis/verdicts/busy_host.h"

#include <math.h>

/* The host's memory was busy if in most cells over its link, and so many at least, the samples deviate by more. */
#define BUSY_MEMORY_DEVIATION 0.032
enum { LINK_CELLS_LEAST = 12 };
/* Its CPUs were busy if a quarter of the timed calls, and so many at least, have samples at two levels. */
enum { UNSTEADY_CALLS_LEAST = 3 };
/* How far beyond the limit of one cell each has been seen to push it, and a little more. */
#define BUSY_MEMORY_EXCESS 2.0
#define BUSY_CPU_EXCESS 1.15

static bool reaches_host_memory(const struct digest_cell *cell)
{
    return cell->row_class == CLASS_MEASUREMENT && !cell->on_peer &&
           (cell->noise == NOISE_LINK_BANDWIDTH || cell->noise == NOISE_LINK_BOTH_WAYS ||
            cell->noise == NOISE_CPU_BANDWIDTH || cell->noise == NOISE_DRIVER_BANDWIDTH);
}

static bool is_a_call(enum noise_class noise)
{
    return noise == NOISE_CPU_LATENCY || noise == NOISE_DRIVER_LATENCY || noise == NOISE_CONTEXT;
}

/* A link that is narrow, or a driver that is slow, is so steadily. Neighbours on the host come and go within a cell. */
void mark_busy_host(const struct digest *digest, struct digest_run *run)
{
    size_t links = 0, unsteady_links = 0, calls = 0, unsteady_calls = 0;

    FOR_EACH (const struct entry, entry, run->entries, run->entry_count) {
        const struct digest_cell *cell = &digest->cells[entry->cell];

        if (entry->samples && cell->noise == NOISE_LINK_BANDWIDTH && reaches_host_memory(cell)) {
            links++;
            unsteady_links += entry->error > median_error(BUSY_MEMORY_DEVIATION, entry->samples);
        }
        calls += entry->samples && cell->noise == NOISE_CPU_LATENCY;
        unsteady_calls += (entry->marks & MARK_TWO_LEVELS) != 0;
    }

    bool memory = links >= LINK_CELLS_LEAST && 2 * unsteady_links > links;
    bool cpus = unsteady_calls >= UNSTEADY_CALLS_LEAST && 4 * unsteady_calls >= calls;

    FOR_EACH (struct entry, entry, run->entries, run->entry_count) {
        const struct digest_cell *cell = &digest->cells[entry->cell];

        entry->marks &= (uint8_t)~MARK_TWO_LEVELS;
        if ((memory && reaches_host_memory(cell)) || (cpus && is_a_call(cell->noise)))
            entry->marks |= MARK_BUSY_HOST;
    }
}

bool busy_host_explains(enum noise_class noise, double loss)
{
    double excess = is_a_call(noise) ? BUSY_CPU_EXCESS : BUSY_MEMORY_EXCESS;

    return loss < log(excess * noise_floors[noise].same_card.cell);
}
