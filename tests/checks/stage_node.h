/* Runs real cases on the simulated node, in this process, so that a test can put wrong answers of its own between. */
#ifndef TESTS_CHECKS_STAGE_NODE_H
#define TESTS_CHECKS_STAGE_NODE_H

#include "checks/stage.h"

/* Starts over on that GPU of such a node. Returns what the cases will know of the GPU. */
struct gpu *stage_node(const char *description, int ordinal);

/* stage_row and assert_rows then tell how it went. */
void stage_run(const char *id);

#endif
