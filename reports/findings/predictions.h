/* What the replay of a site means for its program. */
#pragma once

#include "reports/finding.h"

struct site_share {
    double share, program_ns;
};
extern const struct finding_kind site_share;

/* Of the variant that would do the program most good. */
struct predicted_saving {
    const struct result *result;
    double share, ns;
};
extern const struct finding_kind predicted_saving;

/* Why a replay predicts nothing. */
enum withholding {
    NOT_WITHHELD,
    WITHHELD_UNTIMED, /* the variant or the program has no time, which needs no finding */
    WITHHELD_PARTIAL,
    WITHHELD_FOLLOWS_ORDER,
    WITHHELD_LARGE_VALUES,
    WITHHELD_OTHER_SETTINGS,
    WITHHELD_REPLAY_TOO_FAST,
    WITHHELD_REPLAY_TOO_SLOW,
    WITHHELD_BORROWED_TEXTS,
    WITHHELD_TOO_CLOSE,
    WITHHOLDINGS,
};

struct prediction_withheld {
    const char *site;
    const GPtrArray *variants;
    enum withholding reason;
    double coverage; /* the replay's time on the site's own library, over the program's there */
};
extern const struct finding_kind prediction_withheld;

extern const struct finding_kind site_is_opaque, site_has_assertions;
