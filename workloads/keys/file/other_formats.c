#include "workloads/keys/file/other_formats.h"

#include "workloads/error.h"
#include "workloads/keys/file.h"

#define SEQUENCE "([A-Z*.-]+|[ACGTUNacgtun-]+|[A-Za-z*.-]{30,}) *"
#define SAVE_SEQUENCES "save the sequences or k-mers alone, one on each line"
#define SAVE_A_COLUMN "save the keys' column alone, without the header"
#define SAVE_KEYS "save the keys alone, one on each line"

static const struct {
    const char *name, *start, *remedy; /* `start` is a regular expression */
    bool is_table;
} FORMATS[] = {
    {"FASTA", "([;#].*\\R)*> ?\\w.*\\R+([;>].*\\R+)*" SEQUENCE "(\\R|\\z)", SAVE_SEQUENCES},
    {"FASTQ", "@.*\\R(" SEQUENCE "\\R)+\\+", SAVE_SEQUENCES},
    {"FASTQ", "@.*\\R[ACGTUN]{1000}", SAVE_SEQUENCES}, /* whose first read may be very long */
    {"GenBank", "LOCUS {2,}\\S+ +\\d+ (bp|aa)", SAVE_SEQUENCES},
    {"EMBL", "ID {3}\\S.* \\d+ (BP|AA)\\.", SAVE_SEQUENCES},
    {"Stockholm", "# STOCKHOLM \\d", SAVE_SEQUENCES},
    {"Clustal", "CLUSTAL .*alignment", SAVE_SEQUENCES},
    {"SAM", "@(HD|SQ|RG|PG)\\t[A-Z]{2}:", SAVE_A_COLUMN, true},
    {"VCF", "##fileformat=VCF", SAVE_A_COLUMN, true},
    {"GFF", "##gff-version", SAVE_A_COLUMN, true},
    {"XML", "<\\?xml\\s", SAVE_KEYS},
    {"HTML", "(?i)<!DOCTYPE html", SAVE_KEYS},
};

bool other_formats_check(struct file_text file, bool has_chosen_columns, GError **error)
{
    g_autofree char *start =
        g_strndup(file.start, MIN((size_t)(file.end - file.start), MAX_KEY_LINE_BYTES));
    g_strchug(start);
    for (size_t i = 0; i < G_N_ELEMENTS(FORMATS); i++)
        if (!(FORMATS[i].is_table && has_chosen_columns) &&
            g_regex_match_simple(FORMATS[i].start, start, G_REGEX_RAW | G_REGEX_ANCHORED, 0))
            return workload_fail(error,
                                 "%s is in the %s format, in which not every line is a key; %s, or "
                                 "give --separator=none to take every line",
                                 file.name, FORMATS[i].name, FORMATS[i].remedy);
    return true;
}
