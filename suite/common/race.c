#include "suite/common/race.h"

#include <math.h>

#include "kernels/checks/work.h"
#include "libmemlens/src/clock.h"

/*
 * A consumer that misses the mark has not waited, whatever the host did meanwhile. One that finds it may only have been
 * held up. So that counts if it ended when the producer did, and it must do so for three holds of different lengths.
 */
enum { TIMES_TO_BE_SURE = 3 };
#define LATEST_SHARE 1.5

/* A consumer that does not wait releases the producer, so a long hold costs it nothing. */
#define SHORT_HOLD_SECONDS 0.004
#define LONG_HOLD_SECONDS 0.064
#define HOLD_SECONDS_MOST 0.256

bool race_open(struct race *race, struct trial *t, unsigned event_flags)
{
    *race = (struct race){t,
                          trial_stream(t),
                          trial_stream(t),
                          trial_event(t, event_flags),
                          trial_host_scratch(t),
                          .on_device = poisoned_words(t)};
    if (t->ended)
        return false;
    *race->host = (struct marks){0};
    /* A kernel's first launch loads it, which may wait for the GPU and so hide a missing order. */
    return race_hold(race, 0) && queue_look(race, race->stream) && RUNTIME_OK(t, cudaDeviceSynchronize, );
}

bool race_hold(struct race *race, double seconds)
{
    static uint32_t last_mark = 0x5EED0000;
    const struct held_write write = {race->on_device, &race->host->written, &race->host->release, ++last_mark,
                                     (uint64_t)(seconds * 1e9)};

    race->mark = write.mark;
    return RUNTIME_OK(race->t, producer_launch, write, race->stream);
}

bool race_follow(struct race *race, cudaStream_t later, cudaStream_t earlier)
{
    return RUNTIME_OK(race->t, cudaEventRecord, race->event, earlier) &&
           RUNTIME_OK(race->t, cudaStreamWaitEvent, later, race->event, 0);
}

bool host_finds_mark(const struct race *race)
{
    return *(const volatile uint32_t *)&race->host->written == race->mark;
}

bool queue_look(struct race *race, cudaStream_t stream)
{
    return RUNTIME_OK(race->t, work_copy_word, &race->host->seen, race->on_device, stream);
}

bool was_seen(struct race *race, cudaStream_t stream)
{
    return RUNTIME_OK(race->t, cudaStreamSynchronize, stream) && race->host->seen == race->mark;
}

bool other_looks(struct race *race)
{
    return queue_look(race, race->other) && was_seen(race, race->other);
}

bool race_decide(struct race *race, consumer *consume, bool likely, bool *waits)
{
    double seconds = likely ? SHORT_HOLD_SECONDS : LONG_HOLD_SECONDS;
    int on_time = 0;

    for (race->attempt = 0; race->attempt < ATTEMPTS_MOST && !race->t->ended; race->attempt++) {
        double latest = clock_seconds() + LATEST_SHARE * seconds;
        bool held = race_hold(race, seconds) && !host_finds_mark(race);

        *waits = !held || consume(race);
        on_time += held && clock_seconds() < latest;
        *(volatile uint32_t *)&race->host->release = race->mark;
        if (RUNTIME_OK(race->t, cudaDeviceSynchronize, ) && (!*waits || on_time == TIMES_TO_BE_SURE))
            return !race->t->ended;
        seconds = fmin(2 * seconds, HOLD_SECONDS_MOST);
    }
    return trial_deny(race->t, "a wait cannot be told from a delay: the host or the GPU is busy, or launches block");
}

void expect_waits(struct race *race, const char *what, consumer *consume)
{
    bool waits = false;

    if (race_decide(race, consume, true, &waits))
        expect_that(race->t, what, waits, "expected what the earlier kernel writes, got what was there before");
}
