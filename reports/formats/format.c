/* The registry of formats. */
#include "reports/formats/format.h"

const struct format *const formats[] = {&text_format,     &json_format,           &csv_format,
                                        &markdown_format, &html_format,           &junit_format,
                                        &gbench_format,   &gbench_medians_format, NULL};
