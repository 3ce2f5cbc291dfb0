/* Looks findings up by kind. Their fields are JSON, for json_at, number_at and text_at. */
#pragma once

#include "reports/finding.h"
#include "tests/support/process.h"

/* The fields of the first finding of the kind, which must be there. */
json_t *fields_of(const struct findings *findings, const struct finding_kind *kind);

/* In a run's JSON: the first record of the kind in a list such as "warning_records", or NULL. */
json_t *record_at(json_t *run, const char *path, const struct finding_kind *kind);
/* The same, which must be there. */
json_t *required_record_at(json_t *run, const char *path, const struct finding_kind *kind);

/* A line for each finding, for the tests of the wording. */
char *findings_text(const struct experiment *experiment);
