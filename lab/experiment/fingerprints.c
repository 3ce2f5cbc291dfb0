/* What lets saved runs be compared: whether their inputs, and their timed code, were the same. */
#include <gelf.h>
#include <inttypes.h>
#include <xxhash.h>

#include "jit/machine_code/symbols.h"
#include "lab/experiment/plan.h"

#ifdef LAB_SANITIZE /* whose data names a temporary file */
enum { FINGERPRINTED = SHF_EXECINSTR };
#else
enum { FINGERPRINTED = SHF_ALLOC };
#endif

/*
 * Of all that is loaded: growth and constants count as the timed loop does. The symbol table and
 * the build's id, which name temporary files, do not.
 */
static char *code_fingerprint(const struct build *build)
{
    g_autofree char *file = NULL;
    gsize length;
    if (!build->path || build->problem || !g_file_get_contents(build->path, &file, &length, NULL))
        return NULL;
    elf_version(EV_CURRENT);
    g_autoptr(Elf) elf = elf_memory(file, length);
    uint64_t hash = 0;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        gelf_getshdr(section, &header);
        const Elf_Data *data = elf_rawdata(section, NULL);
        if (header.sh_flags & FINGERPRINTED && header.sh_type != SHT_NOTE &&
            header.sh_type != SHT_NOBITS)
            hash = XXH3_64bits_withSeed(data->d_buf, data->d_size, hash);
    }
    return text_new("%016" PRIx64, hash);
}

/* "table,load", if nothing else sets the subject apart from the baseline; otherwise NULL. */
static char *axes_without_effect(const struct variant_subject *subject,
                                 const struct variant_subject *baseline)
{
    if (subject->job != baseline->job ||
        axes_difference_reaches(&subject->variant, &baseline->variant, subject->job->workload))
        return NULL;
    GString *names = g_string_new(NULL);
    for (const struct axis *axis = axes; axis < axes + axis_count; axis++)
        if (axis_differs(axis, &subject->variant, &baseline->variant))
            g_string_append_printf(names, "%s%s", names->len ? "," : "", axis->flag.name);
    return g_string_free(names, names->len == 0);
}

void fingerprints_record(const struct comparison *comparison)
{
    const struct variant_subject *baseline = subject_at(comparison, 0);
    comparison->trial->fingerprint = text_new("%016" PRIx64, baseline->job->fingerprint);
    EACH (const struct variant_subject, subject, comparison->subjects) {
        char **texts = subject->subject.result->texts;
        texts[TEXT_FINGERPRINT] = code_fingerprint(&subject->timed[0]);
        texts[TEXT_NO_EFFECT] = axes_without_effect(subject, baseline);
    }
}
