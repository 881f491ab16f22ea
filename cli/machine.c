#include "cli/machine.h"

#include "cli/commands.h"
#include "cli/version.h"
#include "harness/worker/channel.h"

/* A sound run shows progress at every case, but may take a few timeouts' time to get over a hang and start again. */
enum { TIMEOUTS_TO_WAIT_FOR_LOCK = 5 };

static void note_signal(int number)
{
    stop_signal = number;
}

/* Without SA_RESTART a wait for a lock ends; with SA_RESETHAND a second signal ends a case that runs in-process. */
void catch_stop_signals(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    const struct sigaction action = {.sa_handler = note_signal, .sa_flags = (int)SA_RESETHAND};
    struct sigaction before;

    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (sigaction(numbers[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN) /* as under nohup */
            sigaction(numbers[i], &action, NULL);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGCHLD, SIG_DFL); /* inherited as ignored, it would hide how a worker died */
}

void obey_stop_signal(void)
{
    if (stop_signal)
        raise(stop_signal);
}

static void notify(const char *message)
{
    complain(EXIT_FINE, "%s", message);
}

int describe_machine(const struct run_options *options, bool uses_gpu, bool lock_gpu, struct runner *runner)
{
    struct machine *machine = &runner->setup.machine;
    const struct gpu *gpu = &machine->gpu;
    struct error error;

    runner->timeout = options->timeout;
    runner->in_process = options->in_process;
    runner->setup.wants_benchmark_json = options->outputs[WRITER_BENCHMARK_JSON] != NULL;
    runner->locks.notify = notify;
    runner->locks.patience = TIMEOUTS_TO_WAIT_FOR_LOCK * options->timeout;
    if (runner_describe(runner, options->device, lock_gpu, &error) != 0)
        return complain(EXIT_NO_VERDICT, "%s", error.message);
    if (options->host)
        SET_STRING(machine->host.name, options->host);
    if (gpu->count && gpu->ordinal >= gpu->count)
        return complain(EXIT_USAGE, "there is no device %d; the choices are 0 to %d", gpu->ordinal, gpu->count - 1);
    if (gpu->state == GPU_UNUSABLE && uses_gpu)
        return complain(EXIT_NO_VERDICT, "%s", gpu->reason);
    if (gpu->state != GPU_READY && options->require_gpu)
        return complain(EXIT_NO_VERDICT, "a GPU is required, but %s%s", gpu->state == GPU_ABSENT ? "there is " : "",
                        gpu->reason);
    return EXIT_FINE;
}

void identify_run(int argc, char **argv, struct text *command, struct run_identity *identity)
{
    text_append(command, "memlens");
    for (int i = 0; i < argc; i++) {
        text_append(command, " ");
        text_append_shell_word(command, argv[i]);
    }
    run_identity_start(identity);
    identity->version = program_version;
    identity->command = text_string(command);
}
