/* The one choice of kernel. A file named *_kernel.c is compiled once for each vector path, and
 * WIDE_NAME gives its function that path's suffix. */
#ifndef SL_KERNEL_H
#define SL_KERNEL_H

#include <sightline/world.h>

#define SL_DECLARE_KERNEL(type, name) type name##_portable, name##_avx2, name##_avx512

#ifdef __x86_64__
#define SL_KERNEL(path, name)                                                                      \
    ((path) == SL_VECTOR_AVX512 ? name##_avx512                                                    \
     : (path) == SL_VECTOR_AVX2 ? name##_avx2                                                      \
                                : name##_portable)
#else
#define SL_KERNEL(path, name) ((void)(path), name##_portable)
#endif

static inline bool sl_machine_has(sl_vector_path path) {
#ifdef __x86_64__
    bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                __builtin_cpu_supports("bmi2");
    bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                  __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
    if (path == SL_VECTOR_AVX2 || path == SL_VECTOR_AVX512) {
        return avx2 && (path == SL_VECTOR_AVX2 || avx512);
    }
#endif
    return path == SL_VECTOR_PORTABLE;
}

#endif
