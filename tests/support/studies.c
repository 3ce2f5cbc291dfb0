#include "tests/support/studies.h"

#include "tests/support/support.h"

struct plan *test_study_plan(const struct study *study, struct request request)
{
    static struct workspace workspace = {.seed = 1};
    g_autoptr(GPtrArray) company = g_ptr_array_new();
    for (const struct study *const *each = studies; *each; each++)
        g_ptr_array_add(company, (void *)*each);
    g_autoptr(GError) error = NULL;
    struct plan *plan = study_plan(study, company, &request, &workspace, &error);
    assert_no_error(error);
    return plan;
}
