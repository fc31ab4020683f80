// OpenCL C's types and built-in functions in CUDA. Compiled with -default-device, ahead of a translated file.
typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned uint;
typedef unsigned long ulong;

#define CLK_LOCAL_MEM_FENCE 1
#define CLK_GLOBAL_MEM_FENCE 2

namespace cl {

// A __local pointer argument.
template <typename T>
struct Local {
  uint offset;

  T* pointer() const {
    extern __shared__ __align__(128) char local_memory[];
    return (T*)(local_memory + offset);
  }
};

template <typename T, int N>
struct Components {
  T s[N];
};

// clang-format off
template <typename T> struct Components<T, 2> { union { T s[2]; struct { T x, y; }; struct { T s0, s1; }; }; };
template <typename T> struct Components<T, 3> { union { T s[4]; struct { T x, y, z; }; struct { T s0, s1, s2; }; }; };
template <typename T> struct Components<T, 4> { union { T s[4]; struct { T x, y, z, w; }; struct { T s0, s1, s2, s3; }; }; };
template <typename T> struct Components<T, 8> { union { T s[8]; struct { T s0, s1, s2, s3, s4, s5, s6, s7; }; }; };
// clang-format on

template <typename T, int N>
struct alignas(sizeof(Components<T, N>)) Vector : Components<T, N> {
  using Scalar = T;

  Vector() = default;
  Vector(T all) {
    for (int i = 0; i < N; ++i) this->s[i] = all;
  }
  // Of scalars and shorter vectors, as in (float4)(v2, 0, 1).
  template <typename A, typename B, typename... Rest>
  Vector(A a, B b, Rest... rest) {
    int at = 0;
    append(at, a), append(at, b), (append(at, rest), ...);
  }

  template <typename Part>
  void append(int& at, Part part) {
    this->s[at++] = T(part);
  }
  template <int M>
  void append(int& at, Vector<T, M> part) {
    for (int i = 0; i < M; ++i) this->s[at++] = part.s[i];
  }

  template <typename Element>
  static Vector each(Element element) {
    Vector result;
    for (int i = 0; i < N; ++i) result.s[i] = element(i);
    return result;
  }

  friend Vector operator-(Vector a) {
    return each([&](int i) { return -a.s[i]; });
  }
};

// A second operand of this type takes no part in deduction, so a scalar there widens to the vector.
template <typename T>
struct Same {
  using Type = T;
};
#define CL_VECTOR template <typename T, int N>
#define CL_V Vector<T, N>
#define CL_ANY typename Same<Vector<T, N>>::Type

// clang-format off
#define CL_OPERATOR(op) \
  CL_VECTOR CL_V operator op(CL_V a, CL_ANY b) { return CL_V::each([&](int i) { return a.s[i] op b.s[i]; }); } \
  CL_VECTOR CL_V operator op(typename CL_V::Scalar a, CL_V b) { return CL_V(a) op b; } \
  CL_VECTOR CL_V& operator op##=(CL_V& a, CL_ANY b) { return a = a op b; }
CL_OPERATOR(+) CL_OPERATOR(-) CL_OPERATOR(*) CL_OPERATOR(/) CL_OPERATOR(%)
CL_OPERATOR(&) CL_OPERATOR(|) CL_OPERATOR(^)

#define CL_UNARY(name) CL_VECTOR CL_V name(CL_V a) { return CL_V::each([&](int i) { return ::name(a.s[i]); }); }
#define CL_BINARY(name) \
  CL_VECTOR CL_V name(CL_V a, CL_ANY b) { return CL_V::each([&](int i) { return ::name(a.s[i], b.s[i]); }); }
CL_UNARY(sqrt) CL_UNARY(rsqrt) CL_UNARY(fabs) CL_UNARY(floor) CL_UNARY(ceil) CL_UNARY(round)
CL_UNARY(exp) CL_UNARY(log) CL_UNARY(sin) CL_UNARY(cos) CL_UNARY(tanh)
CL_BINARY(min) CL_BINARY(max) CL_BINARY(fmin) CL_BINARY(fmax) CL_BINARY(pow)

#define CL_TYPES(T) \
  using T##2 = Vector<T, 2>; using T##3 = Vector<T, 3>; using T##4 = Vector<T, 4>; \
  using T##8 = Vector<T, 8>; using T##16 = Vector<T, 16>;
CL_TYPES(char) CL_TYPES(uchar) CL_TYPES(short) CL_TYPES(ushort) CL_TYPES(int) CL_TYPES(uint)
CL_TYPES(long) CL_TYPES(ulong) CL_TYPES(float) CL_TYPES(double)
    // clang-format on

    CL_VECTOR T dot(CL_V a, CL_V b) {
  T sum = 0;
  for (int i = 0; i < N; ++i) sum += a.s[i] * b.s[i];
  return sum;
}
CL_VECTOR T length(CL_V a) {
  return ::sqrt(dot(a, a));
}
CL_VECTOR T distance(CL_V a, CL_V b) {
  return length(a - b);
}
CL_VECTOR CL_V normalize(CL_V a) {
  return length(a) == 0 ? a : a / length(a);
}
CL_VECTOR CL_V cross(CL_V a, CL_V b) {
  return CL_V::each([&](int i) {
    return i == 3 ? 0 : a.s[(i + 1) % 3] * b.s[(i + 2) % 3] - a.s[(i + 2) % 3] * b.s[(i + 1) % 3];
  });
}

template <typename To, typename From>
To convert_type(From value) {
  return To(value);
}
template <typename To, typename T, int N>
To convert_type(CL_V value) {
  return To::each([&](int i) { return value.s[i]; });
}

template <typename To, typename From>
To convert_saturated(From value) {
  constexpr bool is_signed = To(-1) < 0;
  constexpr To most = To(~0ULL >> (64 - 8 * sizeof(To) + is_signed));
  constexpr To least = is_signed ? To(-most - 1) : To(0);
  if (value != value) return 0;
  if (double(value) >= double(most)) return most;
  return double(value) <= double(least) ? least : To(value);
}
template <typename To, typename T, int N>
To convert_saturated(CL_V value) {
  return To::each([&](int i) { return convert_saturated<typename To::Scalar>(value.s[i]); });
}

template <typename To, typename From>
To as_type(From value) {
  static_assert(sizeof(To) == sizeof(From), "as_type needs types of one size");
  To result;
  memcpy(&result, &value, sizeof result);
  return result;
}

inline size_t on_axis(uint axis, ::uint3 value, size_t otherwise) {
  return axis == 0 ? value.x : axis == 1 ? value.y : axis == 2 ? value.z : otherwise;
}

}  // namespace cl

// clang-format off
inline size_t get_local_id(uint axis) { return cl::on_axis(axis, threadIdx, 0); }
inline size_t get_group_id(uint axis) { return cl::on_axis(axis, blockIdx, 0); }
inline size_t get_local_size(uint axis) { return cl::on_axis(axis, blockDim, 1); }
inline size_t get_num_groups(uint axis) { return cl::on_axis(axis, gridDim, 1); }
inline size_t get_global_id(uint axis) { return get_group_id(axis) * get_local_size(axis) + get_local_id(axis); }
inline size_t get_global_size(uint axis) { return get_num_groups(axis) * get_local_size(axis); }
inline size_t get_global_offset(uint) { return 0; }
inline uint get_work_dim() { return gridDim.z * blockDim.z > 1 ? 3 : gridDim.y * blockDim.y > 1 ? 2 : 1; }

inline void barrier(int) { __syncthreads(); }
inline void work_group_barrier(int) { __syncthreads(); }
inline void mem_fence(int) { __threadfence(); }

#define CL_ATOMIC(name, cuda) \
  template <typename T> T atomic_##name(volatile T* p, typename cl::Same<T>::Type value) { return cuda((T*)p, value); } \
  template <typename T> T atom_##name(volatile T* p, typename cl::Same<T>::Type value) { return cuda((T*)p, value); }
CL_ATOMIC(add, atomicAdd) CL_ATOMIC(sub, atomicSub) CL_ATOMIC(xchg, atomicExch) CL_ATOMIC(min, atomicMin)
CL_ATOMIC(max, atomicMax) CL_ATOMIC(and, atomicAnd) CL_ATOMIC(or, atomicOr) CL_ATOMIC(xor, atomicXor)
template <typename T> T atomic_inc(volatile T* p) { return atomic_add(p, 1); }
template <typename T> T atomic_dec(volatile T* p) { return atomic_sub(p, 1); }
template <typename T> T atom_inc(volatile T* p) { return atomic_add(p, 1); }
template <typename T, typename A, typename B> T atomic_cmpxchg(volatile T* p, A seen, B value) { return atomicCAS((T*)p, T(seen), T(value)); }

template <typename T, typename A, typename B> T clamp(T value, A low, B high) { return min(max(value, T(low)), T(high)); }
template <typename T, typename A, typename B> auto mad(T a, A b, B c) { return a * b + c; }
template <typename T, typename A> T mix(T a, T b, A amount) { return a + (b - a) * amount; }
template <typename T> T mul24(T a, typename cl::Same<T>::Type b) { return a * b; }
template <typename T, typename A, typename B> T mad24(T a, A b, B c) { return a * T(b) + T(c); }
template <typename T, typename C> T select(T a, T b, C choose_b) { return choose_b ? b : a; }
inline int popcount(uint bits) { return __popc(bits); }
inline int clz(uint bits) { return __clz(bits); }
inline uint rotate(uint bits, uint left) { return __funnelshift_l(bits, bits, left); }

inline float native_sqrt(float x) { return sqrtf(x); }
inline float native_rsqrt(float x) { return rsqrtf(x); }
inline float native_recip(float x) { return 1 / x; }
inline float native_divide(float x, float y) { return __fdividef(x, y); }
inline float native_exp(float x) { return __expf(x); }
inline float native_log(float x) { return __logf(x); }
inline float native_sin(float x) { return __sinf(x); }
inline float native_cos(float x) { return __cosf(x); }

#define CL_TRANSFERS(N) \
  template <typename T> cl::Vector<T, N> vload##N(size_t at, const T* p) { \
    return cl::Vector<T, N>::each([&](int i) { return p[at * N + i]; }); } \
  template <typename T> void vstore##N(cl::Vector<T, N> value, size_t at, T* p) { \
    for (int i = 0; i < N; ++i) p[at * N + i] = value.s[i]; }
CL_TRANSFERS(2) CL_TRANSFERS(3) CL_TRANSFERS(4) CL_TRANSFERS(8) CL_TRANSFERS(16)
    // clang-format on
