/* A bad neighbour for the gate's trials: for 10 s in every 30 it copies memory on every CPU, until it is killed. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { BUSY_SECONDS = 10, PERIOD_SECONDS = 30, HALF_BYTES = 256 << 20 };

static void *disturb(void *unused)
{
    char *volatile buffer = calloc(2, HALF_BYTES); /* volatile, so that the copies stay */

    (void)unused;
    while (buffer) {
        if (time(NULL) % PERIOD_SECONDS < BUSY_SECONDS) {
            memcpy(buffer, buffer + HALF_BYTES, HALF_BYTES);
            memcpy(buffer + HALF_BYTES, buffer, HALF_BYTES);
        } else {
            nanosleep(&(struct timespec){.tv_nsec = 50000000}, NULL);
        }
    }
    abort();
}

int main(void)
{
    pthread_t thread;

    for (long i = 1; i < sysconf(_SC_NPROCESSORS_ONLN); i++)
        if (pthread_create(&thread, NULL, disturb, NULL) != 0)
            return 1;
    disturb(NULL);
}
