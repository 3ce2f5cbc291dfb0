/* The flags that say how to measure. */
#include "lab/options/options.h"

enum { MAX_ROUNDS = 10000, MAX_SECONDS = 7 * 24 * 3600 };

const struct flag_group method_flags = {
    "Measuring",
    .flags =
        (const struct flag[]){
            {"rounds", "N", "run exactly N rounds (default: up to 120, stopping at a verdict)",
             NULL},
            {"max-time", "SECONDS", "bound the measuring; too few rounds give 'inconclusive'",
             NULL},
            {"once", NULL, "run each variant once: no reference run, counting or statistics", NULL},
            {"instructions", NULL,
             "also count instructions and cache and branch misses; --out keeps the profiles", NULL},
            {"max-probes", "N",
             "the verifying run's probe budget (default: 200 million, plus 50 for "
             "each operation)",
             NULL},
            {0},
        },
};

bool method_options_read(struct method *method, const struct arguments *arguments, GError **error)
{
    *method = (struct method){.once = arguments_has(arguments, "once"), .comparisons = 1};
    method->tails = !method->once;
    method->instructions = arguments_has(arguments, "instructions");
    if (method->once && arguments_has(arguments, "rounds"))
        return usage_fail(error, "--once runs no rounds; give --once or --rounds");
    return arguments_number(arguments, "rounds", 1, MAX_ROUNDS, &method->rounds, error) &&
           arguments_real(arguments, "max-time", 0.001, MAX_SECONDS, &method->max_time, error) &&
           arguments_number(arguments, "max-probes", 1, INT64_MAX, &method->max_probes, error) &&
           memory_limit_read(&method->max_memory, arguments, error);
}
