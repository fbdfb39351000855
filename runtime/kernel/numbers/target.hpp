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

#if __has_builtin(__builtin_shufflevector)
#define HUNCH_SHUFFLE(A, B, ...) __builtin_shufflevector(A, B, __VA_ARGS__)
#else
#define HUNCH_SHUFFLE(A, B, ...) __builtin_shuffle(A, B, Words{__VA_ARGS__})
#endif

#ifdef __OPTIMIZE__
#define HUNCH_INLINE [[gnu::always_inline]] inline
#define HUNCH_INLINED __attribute__((always_inline))  // The same, after a lambda's parameters.
#else
#define HUNCH_INLINE inline
#define HUNCH_INLINED
#endif

#define HUNCH_UNROLL _Pragma("GCC unroll 16")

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

/// Flags that are all ones or all zeros in each lane of a register.
template <class Words>
struct WordFlags {
  using Truths = Words;

  HUNCH_INLINE static Truths everywhere(bool flag) { return Words{} - Bits{flag}; }
  HUNCH_INLINE static bool at(Truths flags, int i) { return flags[i] != 0; }
  HUNCH_INLINE static void set(Truths& flags, int i, bool flag) { flags[i] = Bits{0} - Bits{flag}; }

  HUNCH_INLINE static Truths less(auto a, auto b) { return reinterpret_cast<Words>(a < b); }
  HUNCH_INLINE static Truths at_most(auto a, auto b) { return reinterpret_cast<Words>(a <= b); }
  HUNCH_INLINE static Truths equal(auto a, auto b) { return reinterpret_cast<Words>(a == b); }
  HUNCH_INLINE static Truths differ(auto a, auto b) { return reinterpret_cast<Words>(a != b); }
};

using TwoWords = Bits __attribute__((vector_size(16)));
using FourWords = Bits __attribute__((vector_size(32)));

template <>
struct Register<2> : WordFlags<TwoWords> {
  using Reals = double __attribute__((vector_size(16)));
  using Stored __attribute__((vector_size(16), aligned(8), may_alias)) = double;
  using Words = TwoWords;

  HUNCH_INLINE static Reals fill(double x) { return Reals{x, x}; }
  HUNCH_INLINE static Reals blend(Truths flag, Reals a, Reals b) {
    return reinterpret_cast<Reals>((flag & reinterpret_cast<Words>(a)) | (~flag & reinterpret_cast<Words>(b)));
  }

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

  HUNCH_INLINE static Bits bits(Words flag) { return (flag[0] & 1) | (flag[1] & 2); }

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
struct Register<4> : WordFlags<FourWords> {
  using Reals = double __attribute__((vector_size(32)));
  using Stored __attribute__((vector_size(32), aligned(8), may_alias)) = double;
  using Words = FourWords;

  HUNCH_INLINE static Reals fill(double x) { return Reals{x, x, x, x}; }

  HUNCH_INLINE static Reals blend(Truths flag, Reals a, Reals b) {
    if (__builtin_constant_p(flag[0] & flag[1] & flag[2] & flag[3]) && (flag[0] & flag[1] & flag[2] & flag[3]) != 0)
      return a;
    return __builtin_ia32_blendvpd256(b, a, reinterpret_cast<Reals>(flag));
  }

  /// In each lane, the lane of `table` that the index's lowest bits name.
  HUNCH_INLINE static Reals permute(Reals table, Words index) {
    using Halves = int __attribute__((vector_size(32)));
    const Words doubled = index << 1;
    const auto halves = reinterpret_cast<Halves>((doubled & 6) | (doubled | 1) << 32);
    return reinterpret_cast<Reals>(__builtin_ia32_permvarsi256(reinterpret_cast<Halves>(table), halves));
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

  HUNCH_INLINE static int bits(Words flag) { return __builtin_ia32_movmskpd256(__builtin_bit_cast(Reals, flag)); }
  HUNCH_INLINE static bool any(Words flag) { return bits(flag) != 0; }
  HUNCH_INLINE static bool all(Words flag) { return bits(flag) == 15; }
};
#endif

#ifdef __AVX512F__
template <>
struct Register<8> {
  using Reals = double __attribute__((vector_size(64)));
  using Stored __attribute__((vector_size(64), aligned(8), may_alias)) = double;
  using Words = Bits __attribute__((vector_size(64)));
  using Truths = unsigned char;  ///< A bit for each lane.
  static constexpr Truths every_lane = 0xFF;
  static constexpr int current_rounding = 4;

  HUNCH_INLINE static Truths everywhere(bool flag) { return flag ? every_lane : 0; }
  HUNCH_INLINE static bool at(Truths flags, int i) { return (flags >> i & 1) != 0; }
  HUNCH_INLINE static void set(Truths& flags, int i, bool flag) { flags = (flags & ~(1 << i)) | (flag ? 1 << i : 0); }
  HUNCH_INLINE static Bits bits(Truths flags) { return flags; }
  HUNCH_INLINE static bool any(Truths flags) { return flags != 0; }
  HUNCH_INLINE static bool all(Truths flags) { return flags == every_lane; }

  template <int Predicate>
  HUNCH_INLINE static Truths compare(Reals a, Reals b) {
    return __builtin_ia32_cmppd512_mask(a, b, Predicate, every_lane, current_rounding);
  }
  HUNCH_INLINE static Truths equal(Reals a, Reals b) { return compare<0>(a, b); }
  HUNCH_INLINE static Truths less(Reals a, Reals b) { return compare<1>(a, b); }
  HUNCH_INLINE static Truths at_most(Reals a, Reals b) { return compare<2>(a, b); }
  HUNCH_INLINE static Truths differ(Reals a, Reals b) { return compare<4>(a, b); }

  HUNCH_INLINE static Reals fill(double x) { return Reals{x, x, x, x, x, x, x, x}; }

  HUNCH_INLINE static Reals blend(Truths flag, Reals a, Reals b) {
#ifdef __clang__
    return __builtin_ia32_selectpd_512(flag, a, b);
#else
    if (__builtin_constant_p(flag) && (flag == 0 || flag == every_lane)) return flag == 0 ? b : a;
    return __builtin_ia32_movapd512_mask(a, b, flag);
#endif
  }

  HUNCH_INLINE static Reals permute(Reals table, Words index) {
    using Indices = long long __attribute__((vector_size(64)));
#ifdef __clang__
    return __builtin_ia32_permvardf512(table, reinterpret_cast<Indices>(index));
#else
    return __builtin_ia32_permvardf512_mask(table, reinterpret_cast<Indices>(index), table, every_lane);
#endif
  }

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
};
#endif

}  // namespace hunch::kernel::inline HUNCH_TARGET
