/* Graphs that are made by capturing a stream. Functions that return false or NULL have ended the case. */
#ifndef SUITE_COMMON_CAPTURE_H
#define SUITE_COMMON_CAPTURE_H

#include "harness/trial/gpu.h"

/* In the mode that frameworks use by default. One of the functions below is then due, even if the case ends. */
bool capture_begin(struct trial *t, cudaStream_t stream);

/* The trial destroys what these return. The second and third make the graph ready to launch. */
cudaGraph_t capture_end_as_graph(struct trial *t, cudaStream_t stream);
cudaGraphExec_t capture_end_with_flags(struct trial *t, cudaStream_t stream, unsigned long long flags);
cudaGraphExec_t capture_end(struct trial *t, cudaStream_t stream);

#endif
