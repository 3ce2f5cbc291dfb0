@ The macros that printed code may need; see support.c.
@if LAB_INLINE
#define LAB_INLINE static inline __attribute__((always_inline))
@end
@if LAB_NOINLINE
#define LAB_NOINLINE static __attribute__((noinline))
@end
@if LAB_POINTER_TO
/* A pointer that the optimiser cannot see through, as in a generic table. */
#define LAB_POINTER_TO(function) \
    __extension__({ __typeof__(&function) p = function; __asm__("" : "+r"(p)); p; })
@end
@ A macro, because without wide vectors GCC remarks on every function that takes lanes.
@if LAB_STORE_LANES
#define LAB_STORE_LANES(to, lanes) \
    __extension__({ __typeof__(lanes) v_ = lanes; __builtin_memcpy(to, &v_, 32); })
@end
@if LAB_LIKELY
#define LAB_LIKELY(condition) __builtin_expect(condition, 1)
@end
@if LAB_UNLIKELY
#define LAB_UNLIKELY(condition) __builtin_expect(condition, 0)
@end
@if LAB_ASSUME
#define LAB_ASSUME(fact) ((fact) ? (void)0 : __builtin_unreachable())
@end
