#include "clock.h"

#include <errno.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "harness/machine/topology.h"
#include "kernels/cpu.h"
#include "shared.h"

struct thread {
    double *now, own_now;
    uint64_t random;
    bool left_out;
    int core;
    void *(*function)(void *argument);
    void *argument, *result;
};

static struct thread first_thread;
static _Thread_local struct thread *self = &first_thread;
static uint64_t process_seed;
static pid_t process;

/* Purposes, so that one seed gives each its own numbers. */
enum { FOR_PROCESS = 1, FOR_RUN, FOR_BURSTS, FOR_CORES };

static uint64_t seed_for(uint64_t purpose)
{
    return mix((uint64_t)NODE.seed, purpose);
}

void clock_start(void)
{
    process = getpid();
    process_seed = mix(seed_for(FOR_PROCESS), shared->processes++);
    first_thread = (struct thread){&shared->now, .random = process_seed};
}

double clock_now(void)
{
    return *self->now;
}

void clock_wait_until(double time)
{
    if (time > *self->now && !self->left_out)
        *self->now = time;
}

void clock_leave_thread_out(void)
{
    self->left_out = self != &first_thread;
}

bool clock_thread_is_left_out(void)
{
    return self->left_out;
}

/* About normal, as a sum of four even draws. It stays within 3.5 deviations of 1, and so above 0. */
static double factor(uint64_t bits, double deviation)
{
    uint64_t sum = (bits & 0xFFFF) + (bits >> 16 & 0xFFFF) + (bits >> 32 & 0xFFFF) + (bits >> 48);

    return 1 + deviation * ((double)sum / 0xFFFF - 2) * sqrt(3);
}

/* True for that share of all bits. It uses their upper half, and leaves the lower one to say how much. */
static bool happens(uint64_t bits, double share)
{
    return (double)(bits >> 32) * 0x1p-32 < share;
}

/* Time is cut into spells, and each is disturbed or not. */
static double burst_factor(void)
{
    if (NODE.bursts == 0)
        return 1;

    uint64_t bits = mix(seed_for(FOR_BURSTS), (uint64_t)(clock_now() / NODE.burst_seconds));
    return happens(bits, NODE.bursts) ? 1 + (NODE.burst_slowdown - 1) * (double)(uint32_t)bits * 0x1p-32 : 1;
}

static double core_factor(void)
{
    int core = process == shared->guest ? shared->guest_core : self->core;
    uint64_t bits = mix(mix(seed_for(FOR_CORES), (uint64_t)core), (uint64_t)(clock_now() / NODE.shared_seconds));

    return happens(bits, NODE.shared_cores) ? 1.6 : 1;
}

double noisy(enum pace pace, int gpu, double seconds)
{
    uint64_t each = mix(self->random++, (uint64_t)gpu), own = mix(process_seed, (uint64_t)gpu * PACE_COUNT + pace);

    if (self->left_out)
        return 0;
    if (pace < PACE_LINK)
        return seconds * factor(each, described[gpu].gpu_scatter) * factor(own, described[gpu].gpu_scatter);
    return seconds * factor(each, NODE.scatter) * factor(own, NODE.process_scatter) *
           factor(mix(seed_for(FOR_RUN), pace), NODE.run_scatter) * burst_factor() *
           (pace >= PACE_DRIVER ? core_factor() : 1);
}

void clock_may_stall(void)
{
    if (NODE.stalls == 0 || self->left_out)
        return;

    uint64_t bits = mix(self->random++, 0);
    if (happens(bits, NODE.stalls))
        *self->now += NODE.stall_seconds * pow(1e-3, (double)(uint32_t)bits * 0x1p-32);
}

void spend(enum pace pace, int gpu, double seconds)
{
    *self->now += noisy(pace, gpu, seconds);
    if (pace == PACE_DRIVER)
        clock_may_stall();
}

__typeof__(cpu_issue_no_ops) __wrap_cpu_issue_no_ops;
__typeof__(topology_bind_thread) __real_topology_bind_thread, __wrap_topology_bind_thread;
__typeof__(topology_share_core) __wrap_topology_share_core;
__typeof__(topology_this_core) __wrap_topology_this_core;

void __wrap_cpu_issue_no_ops(void)
{
    *self->now += 5e-6 * core_factor();
}

int __wrap_topology_bind_thread(const struct topology *topology, int node, int index, struct error *error)
{
    self->core = index;
    return __real_topology_bind_thread(topology, node, index, error);
}

void __wrap_topology_share_core(const struct topology *topology, pid_t guest)
{
    (void)topology;
    shared->guest = guest;
    shared->guest_core = self->core;
}

int __wrap_topology_this_core(const struct topology *topology, int node)
{
    return self->core < topology_core_count(topology, node) ? self->core : 0;
}

static void *run_thread(void *thread)
{
    self = thread;
    self->result = self->function(self->argument);
    return self;
}

__typeof__(pthread_create) __real_pthread_create, __wrap_pthread_create;
__typeof__(pthread_join) __real_pthread_join, __wrap_pthread_join;

int __wrap_pthread_create(pthread_t *id, const pthread_attr_t *attributes, void *(*function)(void *), void *argument)
{
    struct thread *thread = malloc(sizeof *thread);

    if (!thread)
        return EAGAIN;
    *thread =
        (struct thread){&thread->own_now, clock_now(), mix(self->random++, 0), false, 0, function, argument, NULL};
    int code = __real_pthread_create(id, attributes, run_thread, thread);
    if (code)
        free(thread);
    return code;
}

int __wrap_pthread_join(pthread_t id, void **result)
{
    struct thread *thread;
    int code = __real_pthread_join(id, (void **)&thread);

    if (code)
        return code;
    clock_wait_until(thread->own_now);
    if (result)
        *result = thread->result;
    free(thread);
    return 0;
}
