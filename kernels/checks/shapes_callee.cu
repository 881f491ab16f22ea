/* In a file of its own, so that only link-time optimisation can inline it into shapes.cu. */
extern "C" __device__ int separate_callee(const int *pointer)
{
    return *pointer;
}
