/* Gives libmemlens the made-up driver's time as the host's, so that no test depends on this machine's speed. */
#include <time.h>

#include "fake_driver.h"

int clock_gettime(clockid_t clock,
                  struct timespec *now) /* NOLINT(readability-inconsistent-declaration-parameter-name) */
{
    time_t whole = (time_t)fake_gpu.host_seconds;

    (void)clock;
    *now = (struct timespec){whole, (long)((fake_gpu.host_seconds - (double)whole) * 1e9)};
    return 0;
}
