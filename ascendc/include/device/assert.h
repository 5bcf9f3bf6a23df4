/* The C library's, but that in source with kernels assert() takes a message too, as printf does. */
#include_next <assert.h>

#ifdef AIVSIM_ASSERT
extern "C" [[noreturn]] void aivsim_fail_assertion(const char *, const char *, unsigned,
                                                   const char *) __asm__("__assert_fail");
#undef assert
#ifdef NDEBUG
#define assert(...) void(0)
#else
#define assert(...) AIVSIM_ASSERT(__VA_ARGS__)
#endif
#endif
