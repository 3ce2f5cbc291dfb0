#include "lab/measure/listings.h"

#include "jit/machine_code/listing.h"

enum { MAX_RESULTS = 4, MAX_LINES = 500 };

/* Takes the listing. `open` and `close` make a comment in its language. */
static char *shortened(char *listing, const char *open, const char *close)
{
    g_autofree char *whole = listing;
    const char *end = whole;
    for (int line = 0; line < MAX_LINES && *end; line++)
        end = strchr(end, '\n') + 1;
    if (!*end)
        return text_new("%s", whole);
    return text_new("%.*s\n%s The listing is cut here; 'lab inspect' shows all of it.%s\n",
                    (int)(end - whole), whole, open, close);
}

void listings_attach(const struct trial *trial, struct result *result, const struct build *build,
                     const struct disassembly *code)
{
    guint position;
    if (!g_ptr_array_find(trial->results, result, &position) || position >= MAX_RESULTS)
        return;
    result->texts[TEXT_C] = shortened(listing_c(build, EXTENT_TIMED_PATH), "/*", " */");
    result->texts[TEXT_ASSEMBLY] = shortened(listing_assembly(build, code), ";", "");
}
