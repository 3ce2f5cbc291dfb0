/* How the C++ containers reach the recorder, and have their time charged to their site. */
#pragma once

#include "standard.hh"

#include "hide_macros.h"

namespace lab_shim
{

/* The C library's, without its headers, whose global names a program may use for itself. */
void *open_library(const char *path, int mode) noexcept __asm__("dlopen");
void *find_symbol(void *library, const char *name) noexcept __asm__("dlsym");
char *take_library_error() noexcept __asm__("dlerror");
int *errno_address() noexcept __asm__("__errno_location");
extern "C" char __libc_single_threaded;
constexpr int bind_now = 2; /* RTLD_NOW */

#include "recorder.h"

/* One of the first two at most is set. The build's own runs find no library. */
struct library {
    const recorder *recording;
    volatile uint64_t *(*mark)();
    recorder_cursor *cursor; /* with `recording` */
};

inline library load_library()
{
    const int saved = *errno_address();
    void *file = open_library(LAB_RECORDER, bind_now);
    const auto found =
        static_cast<const recorder *>(file ? find_symbol(file, "lab_recorder") : nullptr);
    take_library_error();
    *errno_address() = saved;
    if (!found)
        return {nullptr, nullptr, nullptr};
    found->announce();
    return found->is_sampled() ? library{nullptr, found->mark, nullptr}
                               : library{found, nullptr, found->cursor()};
}

inline const library &the_library()
{
    static const library loaded = load_library();
    return loaded;
}

inline const recorder *the_recorder()
{
    return the_library().recording;
}
static const recorder *const loaded_at_start = the_recorder();

template <class Container>
using type_constant = std::integral_constant<uint64_t, type_id<Container>()>;

/* While one lives, the thread's time goes to that site. */
template <class Container> class busy
{
    volatile uint64_t *const mark = the_library().mark ? the_library().mark() : nullptr;
    const uint64_t before = mark ? *mark : 0;

  public:
    busy() noexcept
    {
        if (mark)
            *mark = type_constant<Container>::value;
        __atomic_signal_fence(__ATOMIC_SEQ_CST);
    }
    ~busy()
    {
        __atomic_signal_fence(__ATOMIC_SEQ_CST);
        if (mark)
            *mark = before;
    }
};

/* An iterator that tells the recorder of each step, if it came from begin(). */
template <class Container, class Base> struct __attribute__((abi_tag("lab"))) lab_walker : Base {
    const void *lab_map = nullptr;

    lab_walker() = default;
    lab_walker(const Base &base, const void *map = nullptr) noexcept : Base(base), lab_map(map)
    {
    }
    /* Containers that differ only in their hash, say, share their iterators in the library. */
    template <class Another, class Other,
              class = typename std::enable_if<std::is_convertible<Other, Base>::value>::type>
    lab_walker(const lab_walker<Another, Other> &other) noexcept
        : Base(static_cast<const Other &>(other)), lab_map(other.lab_map)
    {
    }
    template <class Other,
              class = typename std::enable_if<!std::is_base_of<Base, Other>::value &&
                                              std::is_convertible<Other, Base>::value>::type>
    lab_walker(const Other &other) noexcept : Base(other)
    {
    }
    lab_walker &operator++() noexcept
    {
        if (lab_map)
            the_recorder()->record(nullptr, lab_map, 0, RECORDER_ADVANCE, nullptr, 1);
        const busy<Container> meanwhile;
        Base::operator++();
        lab_fetch();
        return *this;
    }
    lab_walker operator++(int) noexcept
    {
        const lab_walker before = *this;
        ++*this;
        return before;
    }
    /* Else the wait for the next node would pass for the program's own work. */
    void lab_fetch() const noexcept
    {
        if (static_cast<const Base &>(*this) != Base())
            static_cast<void>(*&reinterpret_cast<const volatile char &>(**this) + 0);
    }
};

} // namespace lab_shim

#include "restore_macros.h"
