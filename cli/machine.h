/* What the commands that use the machine have in common. */
#ifndef CLI_MACHINE_H
#define CLI_MACHINE_H

#include "cli/options.h"
#include "harness/machine/facts.h"
#include "harness/worker/runner.h"

/* Makes Ctrl-C, a hang-up and a plain kill set stop_signal, and a closed pipe an ordinary failed write. */
void catch_stop_signals(void);

/* Ends the process by the signal that was caught, if there was one. */
void obey_stop_signal(void);

/* Sets the runner up and describes the machine. `uses_gpu` makes an unusable GPU fatal. Returns an exit status. */
int describe_machine(const struct run_options *options, bool uses_gpu, bool lock_gpu, struct runner *runner);

/* `command` gets the command line, and must outlive the identity. */
void identify_run(int argc, char **argv, struct text *command, struct run_identity *identity);

#endif
