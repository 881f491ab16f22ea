#include "harness/timing/team.h"

#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "libmemlens/src/clock.h"

struct team {
    const struct topology *topology;
    int node, first_core, members;
    team_work *work;
    void *context;
    atomic_int ready;
    atomic_bool failed;
    struct error error; /* written by whoever sets `failed` first */
};

struct member {
    struct team *team;
    int index;
    pthread_t thread;
    double start, end;
};

static void fail(struct team *team, const struct error *error)
{
    if (!atomic_exchange(&team->failed, true))
        team->error = *error;
}

/* Members wait awake: waking from a barrier takes longer than a short pass. */
static void *serve(void *argument)
{
    struct member *member = argument;
    struct team *team = member->team;
    struct error error;

    if (topology_bind_thread(team->topology, team->node, team->first_core + member->index, &error) != 0)
        fail(team, &error);
    team->ready++;
    while (team->ready < team->members && !team->failed)
        sched_yield();
    member->start = clock_seconds();
    if (!team->failed)
        team->work(team->context, member->index, team->members);
    member->end = clock_seconds();
    return NULL;
}

bool team_execute(struct trial *t, int members, team_work *work, void *context, double *seconds)
{
    const struct topology *topology = t->executor->topology;
    int node = trial_node(t), first_core = members == 1 ? topology_this_core(topology, node) : 0;
    struct team team = {topology, node, first_core, members, work, context, .ready = 0};
    struct member *all = calloc((size_t)members, sizeof *all);
    double start = INFINITY, end = 0;
    int started = 1;

    if (!all)
        return trial_error(t, "out of memory");
    for (; started < members; started++) {
        all[started] = (struct member){.team = &team, .index = started};
        if (pthread_create(&all[started].thread, NULL, serve, &all[started]) != 0) {
            fail(&team, &(struct error){.message = "cannot start a thread"});
            break;
        }
    }
    all->team = &team;
    serve(all);
    topology_unbind_thread(topology);
    for (int i = 0; i < started; i++) {
        if (i > 0)
            pthread_join(all[i].thread, NULL);
        start = fmin(start, all[i].start);
        end = fmax(end, all[i].end);
    }
    free(all);
    if (seconds)
        *seconds = end - start;
    return !team.failed || trial_error(t, "%s", team.error.message);
}
