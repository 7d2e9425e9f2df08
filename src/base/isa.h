/* The instruction sets that inner loops are built for. On aarch64 the baseline has NEON. */
#ifndef PXL_BASE_ISA_H
#define PXL_BASE_ISA_H

enum pxl_isa { PXL_ISA_BASELINE, PXL_ISA_AVX2, PXL_ISA_AVX512, PXL_ISA_COUNT };

#define PXL_TARGET_AVX2 __attribute__((target("avx2,fma")))
#define PXL_TARGET_AVX512 __attribute__((target("avx2,fma,avx512f,avx512vl,avx512bw,avx512dq")))

/* Inner loops work on whole groups of this many floats, so rows of floats are padded to it. */
enum { PXL_PADDING = 16 };

/* Says that the next loop's iterations touch different memory. */
#ifdef __clang__
#define PXL_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define PXL_INDEPENDENT _Pragma("GCC ivdep")
#endif

/* The widest one that this processor runs. It runs the narrower ones too. */
enum pxl_isa pxl_best_isa(void);

const char *pxl_isa_name(enum pxl_isa isa);

#endif
