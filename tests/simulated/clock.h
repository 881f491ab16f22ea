/* Simulated time, and the noise in it. Time passes only when something spends it, so the host's load changes nothing.
 */
#ifndef TESTS_SIMULATED_CLOCK_H
#define TESTS_SIMULATED_CLOCK_H

#include <stdbool.h>

/* What an operation's time depends on. Each has noise of its own, and bursts reach those from PACE_LINK on. */
enum pace { PACE_GPU, PACE_PEER, PACE_LINK, PACE_DRIVER, PACE_CPU, PACE_COUNT };

/* Once in each process. */
void clock_start(void);

/* Each thread has a clock of its own, which starts at its creator's. A join waits for it. */
double clock_now(void);
void clock_wait_until(double time);

/* How long something that takes `seconds` on a quiet node takes this time. */
double noisy(enum pace pace, int gpu, double seconds);
void spend(enum pace pace, int gpu, double seconds);
/* For a driver's call that takes no time otherwise. */
void clock_may_stall(void);

/*
 * For a thread that works until another tells it to stop. How far it gets depends on the real scheduler, so its work
 * takes no simulated time.
 */
void clock_leave_thread_out(void);
bool clock_thread_is_left_out(void);

#endif
