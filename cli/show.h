/* Shows stored runs. `show` does, and `run` at a terminal. */
#ifndef CLI_SHOW_H
#define CLI_SHOW_H

#include "cli/options.h"

/* Goes by the selection and the format of the options. Returns an exit status, after saying what is wrong. */
int show_files(const char *const *paths, size_t path_count, const struct run_options *options);

#endif
