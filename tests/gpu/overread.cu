#include "tests/gpu/overread.h"

static __global__ void read_one_element(const float *element) {
    asm volatile("{ .reg .f32 value; ld.volatile.global.f32 value, [%0]; }" : : "l"(__cvta_generic_to_global(element)));
}

void launch_read_one_element(void *stream, const float *element) {
    read_one_element<<<1, 1, 0, static_cast<cudaStream_t>(stream)>>>(element);
}
