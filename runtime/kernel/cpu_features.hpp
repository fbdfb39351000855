// HUNCH_CPU_FEATURES: the widest family of instructions that this file is compiled for, as text. A program reads it
// before it runs any of the code, and so can refuse a processor that is too old instead of crashing on it.
#pragma once

#if defined(__AVX512VBMI__)
#define HUNCH_CPU_FEATURES "avx512vbmi"
#elif defined(__AVX512VL__)
#define HUNCH_CPU_FEATURES "avx512vl"
#elif defined(__AVX2__)
#define HUNCH_CPU_FEATURES "avx2"
#elif defined(__AVX__)
#define HUNCH_CPU_FEATURES "avx"
#elif defined(__SSE4_2__)
#define HUNCH_CPU_FEATURES "sse4.2"
#elif defined(__ARM_FEATURE_SVE2)
#define HUNCH_CPU_FEATURES "sve2"
#elif defined(__ARM_FEATURE_SVE)
#define HUNCH_CPU_FEATURES "sve"
#else
#define HUNCH_CPU_FEATURES ""
#endif
