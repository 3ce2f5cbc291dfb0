/* The registry of formats. */
#include "reports/formats/format.h"

const struct format *const formats[] = {&text_format, &json_format, NULL};
