/* A subject's machine code, as counts and as listings for reports. */
#include "lab/measure/comparison.h"

#include <math.h>

#include "jit/counters.h"
#include "jit/machine_code/listing.h"
#include "jit/tables/table.h"

/* To keep reports small. */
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

bool code_describe(const struct comparison *comparison, const struct variant_subject *subject,
                   GError **error)
{
    const struct build *build = &subject->timed[0];
    g_autoptr(Disassembly) code = disassemble(build, error);
    if (!code)
        return false;
    struct result *result = subject->subject.result;
    result->figures[FIGURE_COMPILE_NS] = build->cpu_ns;
    result->figures[FIGURE_DIVISIONS] = code->counts[INSTRUCTION_DIVISION];
    result->figures[FIGURE_MULTIPLICATIONS] =
        code->counts[INSTRUCTION_MULTIPLICATION] + code->counts[INSTRUCTION_WIDE_MULTIPLICATION];
    result->figures[FIGURE_DIRECT_CALLS] = code->counts[INSTRUCTION_DIRECT_CALL];
    result->figures[FIGURE_INDIRECT_CALLS] = code->counts[INSTRUCTION_INDIRECT_CALL];
    guint position;
    if (g_ptr_array_find(comparison->subjects, subject, &position) && position < MAX_RESULTS) {
        result->texts[TEXT_C] = shortened(listing_c(build, EXTENT_TIMED_PATH), "/*", " */");
        result->texts[TEXT_ASSEMBLY] = shortened(listing_assembly(build, code), ";", "");
    }
    return true;
}

/*
 * The counters cannot see into a user's code, so there only the lack of an instruction is known. A
 * peer does some of its work in its own library, so there not even that.
 */
static double executed(const struct variant_subject *subject, uint64_t counted, double in_code)
{
    if (subject->variant.table->has_own_hash && !subject->job->workload->only_hashes)
        return NAN;
    if (in_code == 0)
        return 0;
    return variant_has_user_code(&subject->variant) ? NAN : (double)counted;
}

void code_record_executed(const struct variant_subject *subject, const uint64_t *counters)
{
    double *figures = subject->subject.result->figures;
    const double pointers = figures[FIGURE_INDIRECT_CALLS];
    figures[FIGURE_EXECUTED_CALLS] =
        executed(subject, counters[COUNTER_CALLS], figures[FIGURE_DIRECT_CALLS] + pointers);
    figures[FIGURE_EXECUTED_POINTER_CALLS] =
        executed(subject, counters[COUNTER_POINTER_CALLS], pointers);
    figures[FIGURE_EXECUTED_DIVISIONS] =
        executed(subject, counters[COUNTER_DIVISIONS], figures[FIGURE_DIVISIONS]);
}
