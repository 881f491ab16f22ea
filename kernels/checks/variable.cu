#include "kernels/checks/variable.h"

extern "C" {
__device__ char greeting[] = VARIABLE_TEXT;
}
