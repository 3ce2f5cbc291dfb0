/* Output formats. A new one is a file with a struct format and a row in format.c. */
#pragma once

#include "reports/results.h"

struct style {
    bool colour;
    bool is_brief;      /* in text, a study has only its main findings */
    bool is_unfinished; /* the run will grow, so the text has no ending */
};

struct format {
    const char *name, *summary;
    const char *file; /* its name in the folder of --out; NULL to leave it out */
    /* A regular expression that the start of this file matches in every release, and no other's. */
    const char *signature;
    void (*write)(GString *out, const struct run *run, struct style style);
};

extern const struct format *const formats[]; /* ends with NULL */
extern const struct format text_format, json_format, csv_format, html_format, markdown_format,
    junit_format, gbench_format, gbench_medians_format;
