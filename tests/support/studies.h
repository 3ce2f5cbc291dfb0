/* Studies, planned but not measured. */
#pragma once

#include "lab/studies/study.h"

/* As when every study is run. */
struct plan *test_study_plan(const struct study *study, struct request request);
