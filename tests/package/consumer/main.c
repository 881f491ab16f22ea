/* Uses the installed header and library, and nothing of CUDA's. */
#include <memlens.h>
#include <stdio.h>

/* libmemlens has a private function of this name, which must not get in a user's way. */
int driver_open(void)
{
    return 0;
}

int main(void)
{
    struct memlens_pointer answer = {.kind = MEMLENS_KIND_DEVICE};

    if (memlens_classify(&answer, &answer) != MEMLENS_OK || memlens_classify(&answer, NULL) == MEMLENS_OK)
        return 1;
    /* Nothing has started CUDA in this process. */
    puts(answer.kind == MEMLENS_KIND_UNKNOWN ? "unknown" : "classified");
    return driver_open();
}
