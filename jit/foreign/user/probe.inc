/*
 * Follows a user's file, and points lab_probe at a plain function that has the signature of
 * LAB_FUNCTION. One of the LAB_PROBE macros says how that name is to be tried.
 */
#define LAB_VISIBLE __attribute__((visibility("default")))

/* A macro or an overloaded name has no one type, so the usual calls of it are tried in turn. */
#if defined LAB_PROBE_WORD
#define LAB_PARAMETERS LAB_WORD lab_key
#define LAB_CALL LAB_FUNCTION(lab_key)
#elif defined LAB_PROBE_BYTES
#define LAB_PARAMETERS const char *lab_data, unsigned long lab_length
#define LAB_CALL LAB_FUNCTION(lab_data, lab_length)
#elif defined LAB_PROBE_BYTES_AND_SEED
#define LAB_PARAMETERS const char *lab_data, unsigned long lab_length, unsigned lab_seed
#define LAB_CALL LAB_FUNCTION(lab_data, lab_length, lab_seed)
#elif defined LAB_PROBE_STRING
#define LAB_PARAMETERS const char *lab_data
#define LAB_CALL LAB_FUNCTION(lab_data)
#endif

#if defined LAB_PROBE_FUNCTION
LAB_VISIBLE __typeof__(&LAB_FUNCTION) lab_probe = &LAB_FUNCTION;

#elif defined LAB_PROBE_OBJECT
/* A function object is read through a plain function with the parameters of its operator. */
template <class R, class... A> R lab_called(A... a) { return LAB_FUNCTION()(a...); }
template <class R, class C, class... A> auto lab_of(R (C::*)(A...) const) { return lab_called<R, A...>; }
template <class R, class C, class... A> auto lab_of(R (C::*)(A...)) { return lab_called<R, A...>; }
using lab_type = decltype(lab_of(&LAB_FUNCTION::operator()));
LAB_VISIBLE lab_type lab_probe = lab_of(&LAB_FUNCTION::operator());

#elif defined LAB_CALL
extern LAB_WORD lab_key;
extern const char *lab_data;
extern unsigned long lab_length;
extern unsigned lab_seed;

/* A key must not be cut short. */
#ifdef LAB_PROBE_WORD
#pragma GCC diagnostic error "-Wconversion"
#else
#pragma GCC diagnostic ignored "-Wconversion"
#endif
#pragma GCC diagnostic ignored "-Wsign-conversion"

static __typeof__(LAB_CALL) lab_called(LAB_PARAMETERS) { return LAB_CALL; }
LAB_VISIBLE __typeof__(&lab_called) lab_probe = &lab_called;
#endif
