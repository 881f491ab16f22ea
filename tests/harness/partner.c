/* Jobs in a second process, which is this program again. */
#include "harness/worker/partner.h"

#include <sched.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "harness/worker/serve.h"
#include "unit.h"

static void answer(void *pid, int descriptor)
{
    *(pid_t *)pid = descriptor < 0 || write(descriptor, "!", 1) == 1 ? getpid() : 0;
}

static void die(void *data, int descriptor)
{
    (void)data;
    (void)descriptor;
    raise(SIGKILL);
}

static void name_processor(void *processor, int descriptor)
{
    (void)descriptor;
    *(int *)processor = sched_getcpu();
}

static void the_partner_follows_to_each_core(void **state)
{
    struct error error;
    struct topology *topology = topology_open(false, &error);
    int processor;

    (void)state;
    assert_int_equal(partner_run(name_processor, &processor, sizeof processor, -1, &error), 0);
    for (int core = 0; core < topology_core_count(topology, -1); core++) {
        assert_int_equal(topology_bind_thread(topology, -1, core, &error), 0);
        partner_share_core(topology);
        assert_int_equal(partner_run(name_processor, &processor, sizeof processor, -1, &error), 0);
        assert_int_equal(processor, sched_getcpu());
    }
    partner_stop();
    topology_close(topology);
}

static void one_partner_serves_until_it_dies(void **state)
{
    pid_t first = 0, second = 0;
    struct error error;
    int ends[2];
    char got;

    (void)state;
    assert_false(partner_is_running());
    assert_int_equal(partner_run(answer, &first, sizeof first, -1, &error), 0);
    assert_true(first > 0 && first != getpid() && partner_is_running());
    assert_int_equal(pipe(ends), 0); /* too late to be inherited */
    assert_int_equal(partner_run(answer, &second, sizeof second, ends[1], &error), 0);
    assert_int_equal(second, first);
    assert_true(read(ends[0], &got, 1) == 1 && got == '!');

    assert_int_equal(partner_run(die, &got, 1, -1, &error), -1);
    assert_non_null(strstr(error.message, "the second process died of signal 9"));
    assert_int_equal(partner_run(answer, &second, sizeof second, -1, &error), 0);
    assert_int_not_equal(second, first);
    partner_stop();
    assert_int_equal(kill(second, 0), -1);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(one_partner_serves_until_it_dies),
                                       cmocka_unit_test(the_partner_follows_to_each_core)};
    struct error error;

    if (argc > 1 && strcmp(argv[1], "worker") == 0)
        return worker_serve(NULL, &error) != 0;
    return cmocka_run_group_tests(tests, NULL, NULL);
}
