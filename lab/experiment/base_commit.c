/* The user's hash and table as they stand at another commit. */
#include "jit/foreign/user/user.h"
#include "lab/error.h"
#include "lab/experiment/plan.h"
#include "lab/files/git.h"

/* The file's version at the commit, among those of all the files that it may include. */
static const char *file_at(const char *file, const char *ref, const char *scratch, GError **error)
{
    g_autofree char *real = realpath(file, NULL); /* a link could lead back to the working tree */
    g_autofree char *folder = g_path_get_dirname(real ? real : file),
                    *name = g_path_get_basename(real ? real : file);
    g_autofree char *unique = g_uuid_string_random(),
                    *copy = g_build_filename(scratch, unique, NULL);
    g_auto(Commit) commit = {0};
    if (!commit_find(&commit, folder, ref, error) || !commit_check_out(&commit, copy, error))
        return NULL;
    const char *inner = folder + MIN(strlen(commit.top), strlen(folder));
    g_autofree char *path = g_build_filename(copy, inner, name, NULL);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return user_locate(path, error);
    g_set_error(error, LAB_ERROR, EXIT_ERROR,
                "--base: '%s' is not in %s; give a commit that has it", file, ref);
    return NULL;
}

static const char *name_at(const char *name, const char *ref)
{
    g_autofree char *joined = g_strconcat(name, " at ", ref, NULL);
    return g_intern_string(joined);
}

static bool check_variants(const GArray *variants, GError **error)
{
    if (!variant_has_user_code(variant_at(variants, 0)))
        return usage_fail(error, "--base compares your own code with its version at a commit; put "
                                 "it first, as --hash=FILE.c:FUNCTION or --table=FILE.c");
    for (guint i = 1; i < variants->len; i++)
        if (variant_has_user_code(variant_at(variants, i)))
            return usage_fail(error,
                              "--base gives one baseline, and these flags make several variants "
                              "of your own code; give each one value");
    return true;
}

bool base_add(GArray *variants, const char *ref, const char *scratch, GError **error)
{
    if (!check_variants(variants, error))
        return false;
    struct variant base = *variant_at(variants, 0);
    const char *hash = base.hash->file, *table = base.table->file;
    const bool is_one_file = hash == table;
    if (hash && !(hash = file_at(hash, ref, scratch, error)))
        return false;
    if (table && !(table = is_one_file ? hash : file_at(table, ref, scratch, error)))
        return false;
    if (hash)
        base.hash = user_hash_from(base.hash, hash, name_at(base.hash->name, ref));
    if (table)
        base.table = user_table_from(base.table, table, name_at(base.table->name, ref));
    hash_prepare(&base);
    base.name = name_at(base.name, ref);
    g_array_prepend_val(variants, base);
    return true;
}
