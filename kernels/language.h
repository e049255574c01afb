// What kernels and users' source can rely on, whether NVRTC or a C compiler reads them.

typedef signed char i8, int8_t;
typedef short i16, int16_t;
typedef int i32, int32_t;
typedef long i64, int64_t;
typedef unsigned char u8, uint8_t;
typedef unsigned short u16, uint16_t;
typedef unsigned u32, uint32_t;
typedef unsigned long u64, uint64_t;
typedef float f32;
typedef double f64;

// Storage only: arithmetic on these is done in f32.
typedef struct {
    u16 bits;
} f16;
typedef struct {
    u16 bits;
} bf16;

#ifdef __CUDACC_RTC__
#define DEVICE static __forceinline__
#define UNROLL _Pragma("unroll")
#define UNROLL_SOME _Pragma("unroll 4")
#define NO_UNROLL _Pragma("unroll 1")
// A read-only parameter. A reference keeps large items out of local memory.
#define IN(type) const type &
#define _Alignas alignas
#define _Alignof alignof
#define _Static_assert static_assert
#define restrict __restrict__
#define INFINITY __int_as_float(0x7f800000)
#define NAN __int_as_float(0x7fc00000)
#else
#include <stdalign.h>
#include <stdbool.h>
#include <stddef.h>
#include <tgmath.h>
#undef I
#undef complex
#define DEVICE static inline
#define UNROLL
#define UNROLL_SOME
#define NO_UNROLL
#define IN(type) const type
#define static_assert _Static_assert
#define memcpy __builtin_memcpy
#define memset __builtin_memset
#endif

#define ALIGNED(bytes) __attribute__((aligned(bytes)))
#define min(a, b) ((b) < (a) ? (b) : (a))
#define max(a, b) ((a) < (b) ? (b) : (a))

#define WARP_SIZE 32U

// The widest single access.
typedef struct ALIGNED(16) {
    u32 words[4];
} rl_chunk;
