#ifndef CORE_BASE_HOT_H
#define CORE_BASE_HOT_H

/* A slow reference would flatter every GPU figure, so hot loops are also compiled for AVX2, chosen at load time. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define CVP_HOT __attribute__((target_clones("avx2", "default")))
#else
#define CVP_HOT
#endif

#endif
