/* The state of L2: the set-aside, persisting lines, contents, and a stream's access-policy window. */
#ifndef LIB_L2_H
#define LIB_L2_H

#include "kernels/probe.h"
#include "libmemlens/src/gpu_tools.h"

/* False before sm_80, under MIG and under MPS. The set-aside functions then do nothing and report 0. */
bool l2_has_set_aside(const struct gpu_tools *tools);

bool l2_get_set_aside(struct gpu_tools *tools, size_t *bytes);

/* The driver rounds up; `in_force`, if not NULL, gets the result. */
bool l2_set_set_aside(struct gpu_tools *tools, size_t bytes, size_t *in_force);

/* The smallest set-aside above zero, which is also the driver's granularity. Leaves the set-aside as it was. */
bool l2_set_aside_step(struct gpu_tools *tools, size_t *bytes);

/* Demotes all persisting lines. */
bool l2_release(struct gpu_tools *tools);

/* Displaces every line that does not persist, and waits for that. */
bool l2_displace(struct gpu_tools *tools);

/* Enqueues persisting reads of a buffer, after which its lines stay whoever uses them. */
bool l2_mark(struct gpu_tools *tools, struct shape buffer, CUstream stream);

/* Waits for `stream`, then leaves nothing in L2 but clean scratch lines. */
bool l2_empty(struct gpu_tools *tools, CUstream stream);

bool l2_get_window(struct gpu_tools *tools, CUstream stream, CUaccessPolicyWindow *window);

/* NULL turns the window off. Does nothing on a GPU without windows. */
bool l2_set_window(struct gpu_tools *tools, CUstream stream, const CUaccessPolicyWindow *window);

#endif
