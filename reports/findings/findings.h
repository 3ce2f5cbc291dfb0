/* What an experiment's results show, as records. The wording files put them into words. */
#pragma once

#include "reports/results.h"
#include "reports/spread.h"
#include "reports/statistics.h"
#include "reports/transfer.h"

/* Each names the fields that it has. */
enum finding_kind {
    FINDING_SENTENCE, /* text: a study's own conclusion, or any finding of a saved run */
    FINDING_DETAIL,   /* text: a conclusion that a brief report leaves out */
    FINDING_COMMAND,  /* text: a command line to paste */
    FINDING_TIME,     /* result: one that nothing was compared with */
    FINDING_BEST,     /* result: the best candidate of the trial */
    FINDING_TRANSFER, /* transfer: what became of `other` in `from`, as `result` in the trial */
    FINDING_SHARED_TRANSFER, /* the same, for all the `names` */
    FINDING_ATTRIBUTION,     /* result: its shares in the trial */
    FINDING_CORRELATION,     /* correlation: of the order in `from` with that in the trial */
    FINDING_PAYBACK,         /* result: when its compiling is repaid */
    FINDING_SPREAD,          /* spread: of the `names` */
    FINDING_WINNER,          /* result: of a final */
    FINDING_LEADER,          /* result: the same, with too few rounds for a verdict */
    FINDING_TIE,             /* result, ratio: not shown to be slower than the winner */
    FINDING_BEATEN,          /* result, ratio: shown to be slower than the winner */
    FINDING_SWITCH,  /* result, ratio: the best of lab's own, against the table in `other` */
    FINDING_HOLDS,   /* result: on nearby keys */
    FINDING_FRAGILE, /* result, ratio: against the winner in `other`, which it may be */
    FINDING_MEMORY,  /* result, ratio: the leanest, against the winner in `other` */
};

/* It points into its experiment. */
struct finding {
    enum finding_kind kind;
    const struct trial *trial, *from;
    const struct result *result, *other;
    GPtrArray *names; /* of variants */
    char *text;
    enum transfer transfer;
    enum spread spread;
    struct ratio ratio;
    double correlation;
};

/* Takes over the finding's names and text. */
struct finding *finding_add(struct experiment *experiment, struct finding finding);
void finding_add_sentence(struct experiment *experiment, const char *format, ...)
    G_GNUC_PRINTF(2, 3);
void finding_add_detail(struct experiment *experiment, const char *format, ...) G_GNUC_PRINTF(2, 3);
void finding_free(struct finding *finding);

/* Adds what the experiment's results show, and explains each verdict. */
void findings_add(struct experiment *experiment);
/* Whether the candidate differs from its baseline by more than its evidence could account for. */
bool explanation_is_missing(const struct experiment *experiment, const struct trial *trial,
                            const struct result *candidate);
/* Says why each candidate got its verdict, from nothing but the experiment's own measurements. */
void explanations_add(struct experiment *experiment);

/* For the kinds that ranking_add_findings adds. */
char *ranking_in_words(const struct finding *finding);

/* A sentence for each finding. */
GPtrArray *findings_in_words(const struct experiment *experiment);

struct result_pair {
    const struct result *baseline, *candidate; /* both NULL where there is none */
};

struct evidence {
    char text[160]; /* completes "faster with ..." */
    bool helps;     /* the candidate should be the faster for it */
    double weight;  /* the logarithm of the factor that it could account for */
    bool is_of_hashing;
};

/* A GArray of struct evidence. `hashing` holds the same two variants in the hash kernel. */
GArray *evidence_find(struct result_pair pair, struct result_pair hashing);
