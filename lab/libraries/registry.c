/* The registry of libraries. */
#include "lab/libraries/library.h"

extern const struct table_library std_library, boost_library, abseil_library, glib_library,
    khash_library, khashl_library, uthash_library, dropin_library;

const struct table_library *const table_libraries[] = {
    &std_library,    &boost_library,  &abseil_library, &glib_library, &khash_library,
    &khashl_library, &uthash_library, &dropin_library, NULL,
};

const struct peer *peer_numbered(size_t index)
{
    for (const struct table_library *const *library = table_libraries; *library; library++)
        for (const struct peer *peer = (*library)->peers; peer->name; peer++)
            if (index-- == 0)
                return peer;
    return NULL;
}

const struct peer *peer_named(const char *name)
{
    const struct peer *peer;
    for (size_t i = 0; (peer = peer_numbered(i)); i++)
        if (g_str_equal(peer->name, name))
            break;
    return peer;
}

const struct table_library *peer_library(const struct peer *peer)
{
    for (const struct table_library *const *library = table_libraries; *library; library++)
        for (const struct peer *own = (*library)->peers; own->name; own++)
            if (own == peer)
                return *library;
    g_assert_not_reached();
}

const char *library_name(const struct table_library *library)
{
    return library->peers->name ? library->peers->name : library->capture->tables;
}

const struct capture *library_capture(const char *name)
{
    for (const struct table_library *const *library = table_libraries; *library; library++)
        if (g_str_equal(library_name(*library), name))
            return (*library)->capture;
    return NULL;
}

bool library_has_remedy(const char *library, const char *remedy)
{
    const struct peer *peer = peer_named(library);
    const char *const *remedies = peer ? peer_library(peer)->remedies : NULL;
    return remedies && (!remedy || g_strv_contains(remedies, remedy));
}
