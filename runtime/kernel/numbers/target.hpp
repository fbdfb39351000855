// What depends on the CPU: its vector registers, and the few operations that vector extensions cannot spell.
#pragma once

// The number types live in an inline namespace named after the target, so that a program may link code built for
// several targets without the linker merging their inline functions.
#if defined(__AVX512F__)
#define HUNCH_TARGET avx512
#elif defined(__AVX2__) && defined(__FMA__)
#define HUNCH_TARGET avx2
#define HUNCH_AVX2
#elif defined(__FMA__) || defined(__aarch64__)
#define HUNCH_TARGET fused
#else
#define HUNCH_TARGET plain
#endif

#ifdef __OPTIMIZE__
#define HUNCH_INLINE [[gnu::always_inline]] inline
#else
#define HUNCH_INLINE inline
#endif

namespace hunch::kernel::inline HUNCH_TARGET {

using Bits = unsigned long long;

/// How many doubles a register holds.
#if defined(__AVX512F__)
inline constexpr int native_width = 8;
#elif defined(HUNCH_AVX2)
inline constexpr int native_width = 4;
#else
inline constexpr int native_width = 2;
#endif

/// Whether mul_add rounds once.
#if defined(__AVX512F__) || defined(__FMA__) || defined(__aarch64__)
inline constexpr bool has_fma = true;
#else
inline constexpr bool has_fma = false;
#endif

template <int W>
struct Register;

template <>
struct Register<2> {
  using Reals = double __attribute__((vector_size(16)));
  using Words = Bits __attribute__((vector_size(16)));

  HUNCH_INLINE static Reals fill(double x) { return Reals{x, x}; }
  HUNCH_INLINE static Words blend(Words flag, Words a, Words b) { return (flag & a) | (~flag & b); }

  HUNCH_INLINE static Reals fma(Reals a, Reals b, Reals c) {
#if __has_builtin(__builtin_elementwise_fma)
    return __builtin_elementwise_fma(a, b, c);
#elif defined(__FMA__)
    return __builtin_ia32_vfmaddpd(a, b, c);
#elif __has_builtin(__builtin_aarch64_fmav2df)
    return __builtin_aarch64_fmav2df(a, b, c);
#else
    return Reals{__builtin_fma(a[0], b[0], c[0]), __builtin_fma(a[1], b[1], c[1])};
#endif
  }

  HUNCH_INLINE static Reals sqrt(Reals x) {
#if __has_builtin(__builtin_ia32_sqrtpd)
    return __builtin_ia32_sqrtpd(x);
#else
    return Reals{__builtin_sqrt(x[0]), __builtin_sqrt(x[1])};
#endif
  }

#ifdef __SSE2__
  HUNCH_INLINE static bool any(Words flag) { return __builtin_ia32_movmskpd(__builtin_bit_cast(Reals, flag)) != 0; }
  HUNCH_INLINE static bool all(Words flag) { return __builtin_ia32_movmskpd(__builtin_bit_cast(Reals, flag)) == 3; }
#else
  HUNCH_INLINE static bool any(Words flag) { return (flag[0] | flag[1]) != 0; }
  HUNCH_INLINE static bool all(Words flag) { return (flag[0] & flag[1]) != 0; }
#endif
};

#if defined(HUNCH_AVX2) || defined(__AVX512F__)
template <>
struct Register<4> {
  using Reals = double __attribute__((vector_size(32)));
  using Words = Bits __attribute__((vector_size(32)));

  HUNCH_INLINE static Reals fill(double x) { return Reals{x, x, x, x}; }

  HUNCH_INLINE static Words blend(Words flag, Words a, Words b) {
    return __builtin_bit_cast(Words,
                              __builtin_ia32_blendvpd256(__builtin_bit_cast(Reals, b), __builtin_bit_cast(Reals, a),
                                                         __builtin_bit_cast(Reals, flag)));
  }

  HUNCH_INLINE static Reals fma(Reals a, Reals b, Reals c) {
#if __has_builtin(__builtin_elementwise_fma)
    return __builtin_elementwise_fma(a, b, c);
#else
    return __builtin_ia32_vfmaddpd256(a, b, c);
#endif
  }

  HUNCH_INLINE static Reals sqrt(Reals x) {
#if __has_builtin(__builtin_elementwise_sqrt)
    return __builtin_elementwise_sqrt(x);
#else
    return __builtin_ia32_sqrtpd256(x);
#endif
  }

  HUNCH_INLINE static bool any(Words flag) { return __builtin_ia32_movmskpd256(__builtin_bit_cast(Reals, flag)) != 0; }
  HUNCH_INLINE static bool all(Words flag) { return __builtin_ia32_movmskpd256(__builtin_bit_cast(Reals, flag)) == 15; }
};
#endif

#ifdef __AVX512F__
template <>
struct Register<8> {
  using Reals = double __attribute__((vector_size(64)));
  using Words = Bits __attribute__((vector_size(64)));
  static constexpr unsigned char every_lane = 0xFF;
  static constexpr int current_rounding = 4;

  HUNCH_INLINE static Reals fill(double x) { return Reals{x, x, x, x, x, x, x, x}; }
  HUNCH_INLINE static Words blend(Words flag, Words a, Words b) { return flag != 0 ? a : b; }

  HUNCH_INLINE static Reals fma(Reals a, Reals b, Reals c) {
    return __builtin_ia32_vfmaddpd512_mask(a, b, c, every_lane, current_rounding);
  }

  HUNCH_INLINE static Reals sqrt(Reals x) {
#ifdef __clang__
    return __builtin_ia32_sqrtpd512(x, current_rounding);
#else
    return __builtin_ia32_sqrtpd512_mask(x, x, every_lane, current_rounding);
#endif
  }

  HUNCH_INLINE static Register<4>::Words low(Words x) { return __builtin_shufflevector(x, x, 0, 1, 2, 3); }
  HUNCH_INLINE static Register<4>::Words high(Words x) { return __builtin_shufflevector(x, x, 4, 5, 6, 7); }
  HUNCH_INLINE static bool any(Words flag) { return Register<4>::any(low(flag) | high(flag)); }
  HUNCH_INLINE static bool all(Words flag) { return Register<4>::all(low(flag) & high(flag)); }
};
#endif

}  // namespace hunch::kernel::inline HUNCH_TARGET
