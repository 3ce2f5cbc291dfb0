/*
 * What a table of your own gives to `lab --table=FILE`, in C or C++, and what it gets in return.
 * It maps 64-bit keys to 64-bit values. lab supplies this header when it compiles your file.
 */
#ifndef LAB_TABLE_H
#define LAB_TABLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* ---- lab defines these ---- */

#ifdef __cplusplus
extern "C" {
#endif

/*
 * The variant's hash and equality, reached as --hash-call and --eq-call say. A key may be any
 * 64-bit word, 0 included. With --key-type=text it stands for a string, and two different words
 * may be equal keys. Many hashes fill only their low 32 bits.
 */
uint64_t lab_hash(uint64_t key);
bool lab_equal(uint64_t stored, uint64_t key);

/* As in <stdlib.h>, but measured, and held to --max-memory. */
void *lab_malloc(size_t bytes);
void *lab_calloc(size_t count, size_t size);
void *lab_realloc(void *block, size_t bytes);
void lab_free(void *block);

#ifdef __cplusplus
}

#include <new>

/* lab_malloc for a container. An operation that throws std::bad_alloc is out of memory. */
template <class T> struct lab_allocator {
    using value_type = T;
    lab_allocator() = default;
    template <class U> lab_allocator(const lab_allocator<U> &)
    {
    }
    template <class U> struct rebind {
        using other = lab_allocator<U>;
    };
    template <class U> bool operator==(const lab_allocator<U> &) const
    {
        return true;
    }
    template <class U> bool operator!=(const lab_allocator<U> &) const
    {
        return false;
    }
    void deallocate(T *block, size_t)
    {
        lab_free(block);
    }
    T *allocate(size_t count)
    {
        void *block = lab_malloc(count * sizeof(T));
        return block ? static_cast<T *>(block) : throw std::bad_alloc();
    }
};

/* lab_hash and lab_equal for a container. */
struct lab_hasher {
    size_t operator()(uint64_t key) const noexcept
    {
        return lab_hash(key);
    }
};
struct lab_equality {
    bool operator()(uint64_t a, uint64_t b) const noexcept
    {
        return lab_equal(a, b);
    }
};
#endif

/*
 * An operation is inlined with all that it calls. Put this before a function that seldom runs,
 * such as growth: it stays a call, and is left out of the counts of the timed path.
 */
#define LAB_GROWTH __attribute__((noinline, section("lab_growth")))

/* ---- You define these ---- */

/* No larger than this, and aligned to no more than 8 bytes. Several tables exist at a time. */
#define LAB_TABLE_MAX_BYTES 256
struct lab_table;

/* They are static, and nothing in your own file need call them. */
#define LAB_OPERATION static __attribute__((unused))

/*
 * The struct starts as zeros. After false, for out of memory, destroy is not called. In C++, lab
 * runs the struct's constructor before init and its destructor after destroy.
 */
LAB_OPERATION bool lab_table_init(struct lab_table *table);
LAB_OPERATION void lab_table_destroy(struct lab_table *table);
/* Makes room for this many entries in all, or does nothing. False when out of memory. */
LAB_OPERATION bool lab_table_reserve(struct lab_table *table, uint64_t entries);
LAB_OPERATION uint64_t lab_table_size(struct lab_table *table);

/* A pointer to a value need last only until the next upsert, erase or reserve. */

/* NULL when the key is absent. */
LAB_OPERATION uint64_t *lab_table_find(struct lab_table *table, uint64_t key);
/* Adds the key with the value 0 if it is absent. NULL when out of memory. */
LAB_OPERATION uint64_t *lab_table_upsert(struct lab_table *table, uint64_t key);
/* False if the key was absent. */
LAB_OPERATION bool lab_table_erase(struct lab_table *table, uint64_t key);
/*
 * Gives each entry once, in any order, and then NULL. The cursor starts at 0 and is yours to
 * advance. No key is added or erased along the way.
 */
LAB_OPERATION uint64_t *lab_table_next(struct lab_table *table, uint64_t *cursor, uint64_t *key);

#undef LAB_OPERATION

#endif
