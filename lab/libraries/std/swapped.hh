/*
 * Gives the types in LAB_SWAPPED_TYPES another library's table, and leaves the rest standard.
 * lab_settings.h has included that library and named its LAB_MAP, LAB_SET and LAB_HASH, unless it
 * asks for the table of a checking build.
 */
#pragma once

#include <stdio.h>

#ifdef LAB_MOVES_ENTRIES
#include "moving.hh"
#define LAB_MAP lab_moving_map
#define LAB_SET lab_moving_set
#define LAB_HASH std::hash
#endif

#if defined(__SANITIZE_ADDRESS__)
#define LAB_SANITIZED 1
#elif defined(__has_feature)
#define LAB_SANITIZED __has_feature(address_sanitizer)
#else
#define LAB_SANITIZED 0
#endif

#include "hide_macros.h"

namespace lab_shim
{

constexpr bool is_among(uint64_t)
{
    return false;
}
template <class... Rest> constexpr bool is_among(uint64_t id, uint64_t first, Rest... rest)
{
    return id == first || is_among(id, rest...);
}

/* Shows that the swap is in the program that ran. Only a first run has the folder to write in. */
inline bool leave_proof(uint64_t id, bool is_sanitized)
{
    char path[sizeof LAB_PROOFS + 32];
    snprintf(path, sizeof path, "%s/%016llx%s", LAB_PROOFS, static_cast<unsigned long long>(id),
             is_sanitized ? "-sanitized" : "");
    FILE *proof = fopen(path, "w");
    return proof && fclose(proof) == 0;
}

template <uint64_t Id> struct proof {
    static const bool is_left;
};
template <uint64_t Id> const bool proof<Id>::is_left = leave_proof(Id, LAB_SANITIZED);

template <uint64_t Id, class Table> struct lab_swapped : Table {
    using Table::Table;
    using Table::operator=;
    lab_swapped() = default;
    lab_swapped(const lab_swapped &) = default;
    lab_swapped(lab_swapped &&) = default;
    lab_swapped &operator=(const lab_swapped &) = default;
    lab_swapped &operator=(lab_swapped &&) = default;
    ~lab_swapped()
    {
        static_cast<void>(&proof<Id>::is_left);
    }
};

template <class Container, class Table, class Standard>
using chosen = typename std::conditional<is_among(type_id<Container>(), LAB_SWAPPED_TYPES),
                                         lab_swapped<type_id<Container>(), Table>, Standard>::type;

/* A plain key gets the library's hash, as it would if the program named the table itself. */
template <class K, class H, class E>
using hash_for = typename std::conditional<is_plain<K, H, E>::value, LAB_HASH<K>, H>::type;

template <class K, class V, class H, class E, class A>
using map_base = chosen<std::unordered_map<K, V, H, E, A>, LAB_MAP<K, V, hash_for<K, H, E>, E, A>,
                        std::lab_standard_map<K, V, H, E, A>>;
template <class K, class H, class E, class A>
using set_base = chosen<std::unordered_set<K, H, E, A>, LAB_SET<K, hash_for<K, H, E>, E, A>,
                        std::lab_standard_set<K, H, E, A>>;

} // namespace lab_shim

#include "restore_macros.h"
