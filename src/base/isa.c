#include "base/isa.h"

enum pxl_isa pxl_best_isa(void)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512dq"))
        return PXL_ISA_AVX512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
        __builtin_cpu_supports("bmi2"))
        return PXL_ISA_AVX2;
#endif
    return PXL_ISA_BASELINE;
}

const char *pxl_isa_name(enum pxl_isa isa)
{
#ifdef __aarch64__
    static const char *const names[PXL_ISA_COUNT] = {"NEON"};
#else
    static const char *const names[PXL_ISA_COUNT] = {"baseline", "AVX2", "AVX-512"};
#endif
    return names[isa];
}
