/* The workshop's hold on the GPU: it gives every case the same state to start from. */
#ifndef HARNESS_TRIAL_STATION_H
#define HARNESS_TRIAL_STATION_H

#include "harness/trial/trial.h"

/* Opens the station if need be, empties L2, and applies the cell's set-aside. False after ending the case. */
bool station_begin_case(struct trial *t);

/* Waits for the GPU, flags disturbances, and puts window, persisting lines and set-aside back. */
void station_end_case(struct trial *t);

void station_close(struct gpu_station *station);

#endif
