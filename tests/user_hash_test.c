/* Hashes as they are published: each shape gives the right values, or advice that leads to them. */
#include "jit/foreign/user/user.h"
#include "lab/measure/check_user_code.h"
#include "lab/measure/comparison.h"
#include "reports/findings/measuring.h"
#include "tests/support/builds.h"
#include "tests/support/findings.h"
#include "tests/support/shell.h"

#define DATA LAB_SOURCE_DIR "/tests/data/hashes/"
#define SHAPE DATA "shapes.h:"
#define QUICK " --spec=jit --once --ops=1000 "

enum { SEED = 77 };

static struct variant variant_of(const char *hash, const char *key_type)
{
    g_autoptr(GError) error = NULL;
    struct variant variant = test_variant();
    variant.hash = user_hash_named(hash, &error);
    assert_no_error(error);
    variant.key_type = key_type_named(key_type, NULL);
    variant.hash_seed = SEED;
    hash_prepare(&variant);
    return variant;
}

/* Of one text, which is the job's only key. NULL if the hash passes its check. */
static char *fault_of(const struct variant *variant, struct text_key text, uint64_t *hash)
{
    struct job job = {.texts = variant->key_type == KEY_TEXT ? text_store_new() : NULL};
    const uint64_t word = job.texts ? text_store_add(job.texts, text) : 0;
    g_auto(UserCheck) check = {0};
    g_autoptr(GError) error = NULL;
    struct library library;
    if (check_user_code(&check, variant, &job, test_folder(), &error) &&
        library_open(&library, check.build.path, 0, &error)) {
        struct variant bound = *variant;
        const struct hash oracle = oracle_bind(variant->hash, &library);
        bound.hash = &oracle;
        *hash = hash_expected(&bound, job.texts ? (const void *)&word : text.data);
    }
    g_clear_pointer(&job.texts, text_store_unref);
    return error ? g_strdup(error->message) : NULL;
}

/* Its top bits are set, and its length leaves no padding that could pass for the zero byte. */
static const struct text_key TEXT = {(const uint8_t *)"six\xf0teen bytes \xff\xfe", 16};

static void assert_hashes_rightly(const struct variant *variant, uint64_t start, uint32_t width)
{
    uint64_t hash = 0, expected = start;
    for (uint64_t i = 0; i < (variant->key_type == KEY_TEXT ? 16 : variant->key_type->size); i++)
        expected = expected * 131 + TEXT.data[i];
    g_autofree char *fault = fault_of(variant, TEXT, &hash);
    ck_assert_msg(!fault, "%s", fault);
    ck_assert_uint_eq(hash_width(variant), width);
    ck_assert_uint_eq(hash, width == 64 ? expected : (uint32_t)expected);
}

static const struct {
    const char *hash, *key_type;
    uint64_t start;
    uint32_t width;
    const char *call;
    uint32_t key_bytes, wider_result;
} SHAPES[] = {
    {DATA "hash-seed.c:f", "text", SEED, 64, "f(data, length, seed)"},
    {DATA "hash-seed.c:f", "integer", SEED, 64, "f(data, length, seed)", .key_bytes = 8},
    {SHAPE "narrow", "u32", 0, 32, "narrow(key)"},
    {SHAPE "seed_first", "u32+u32", SEED, 64, "(seed, key)"},
    {SHAPE "of_double", "f64", 0, 64, "(key)"},
    {SHAPE "of_pair", "u32+u32", SEED, 64, "(&key, seed)"},
    {SHAPE "of_128", "u128", 0, 64, "(key)"},
    {SHAPE "length_last", "bytes13", SEED, 32, "(data, seed, length)", .key_bytes = 13},
    {SHAPE "string_and_seed", "text", SEED, 64, "(string, seed)"},
    {SHAPE "two_words", "u16", 0, 64, "two_words(", .key_bytes = 2, .wider_result = 128},
    {SHAPE "writes_32", "text", SEED, 32, "(data, length, seed, &result)"},
    {SHAPE "writes_128", "text", SEED, 64, "(data, length, &result, seed)", .wider_result = 128},
    {SHAPE "MACRO", "integer", 0, 32, "MACRO(key)"},
    {DATA "overloads.h:lib::Hash", "text", 0, 32, "lib::Hash(data, length)"},
    {DATA "overloads.h:lib::Hasher", "u32+u32", 0, 64, "lib::Hasher()(key)"},
    {DATA "overloads.h:by_reference", "integer", 0, 64, "(key)"},
    {DATA "view.cpp:f", "text", SEED, 64, "f(view, seed)"},
};

START_TEST(a_shape_gives_the_right_hash_and_says_how_it_was_called)
{
    const struct variant variant = variant_of(SHAPES[_i].hash, SHAPES[_i].key_type);
    assert_hashes_rightly(&variant, SHAPES[_i].start, SHAPES[_i].width);
    g_autoptr(Findings) notes = findings_new();
    caveats_add(notes, &variant, true);
    json_t *said = fields_of(notes, &user_hash_call);
    assert_contains(text_at(said, "call"), SHAPES[_i].call);
    ck_assert_double_eq(number_at(said, "key_bytes"), SHAPES[_i].key_bytes);
    ck_assert_double_eq(number_at(said, "result_bits"),
                        MAX(SHAPES[_i].width, SHAPES[_i].wider_result));
    ck_assert_int_eq(json_is_true(json_at(said, "takes_seed")), SHAPES[_i].start == SEED);
    ck_assert_int_eq(json_is_true(json_at(said, "ends_in_zero")),
                     strstr(SHAPES[_i].call, "(string") != NULL);
}

static const struct {
    const char *hash, *key_type, *cause;
    struct text_key text;
} MISFITS[] = {
    {SHAPE "narrow", "integer", "takes a 32-bit integer; give --key-type=u32"},
    {SHAPE "of_double", "integer", "--key-type=f64"},
    {SHAPE "of_padded", "u32+u16", "struct padded, whose padding would hide"},
    {SHAPE "of_pair", "u32", "takes 8 bytes, as struct pair"},
    {DATA "hash-c-string.c:f", "integer", "zero byte; give --key-type=text"},
    {DATA "hash-c-string.c:f", "text", "a key holds one", {(const uint8_t *)"a\0b", 3}},
    {SHAPE "tiny_length", "text", "a key has 256 bytes", {(const uint8_t[256]){0}, 256}},
    {SHAPE "with_mask", "integer", "fill in MASK"},
    {SHAPE "fraction", "integer", "returns double"},
    {DATA "hash-seed.c:g", "integer", "declares no function named g"},
};

START_TEST(nothing_is_cut_short_or_guessed)
{
    const struct variant variant = variant_of(MISFITS[_i].hash, MISFITS[_i].key_type);
    g_autofree char *fault = fault_of(&variant, MISFITS[_i].text, &(uint64_t){0});
    ck_assert_ptr_nonnull(fault);
    assert_contains(fault, MISFITS[_i].cause);
    ck_assert_ptr_null(strstr(fault, "<lab>"));
}

START_TEST(the_advised_wrapper_works_as_it_is_printed)
{
    g_auto(Process) lab =
        run_lab("micro", "--hash=" SHAPE "with_secret", "--key-type=text", "--spec=jit", "--once");
    ck_assert_int_eq(lab.exit_code, 1);
    assert_contains(lab.err, "as wrapper.c, fill in SECRET, and give --hash=wrapper.c:wrapped\n");
    const char *start = strstr(lab.out, "#include");
    g_autoptr(GString) lines = g_string_new_len(start, strchr(start, '}') + 1 - start);
    g_string_replace(lines, "SECRET", "usual_secret", 1);
    g_autofree char *path = test_file("wrapper.c", lines->str);
    g_autofree char *name = g_strconcat(path, ":wrapped", NULL);
    const struct variant variant = variant_of(name, "text");
    assert_hashes_rightly(&variant, SEED, 64);
}

/* Taken for 64 bits wide, it would send every key to the first slot, with one tag. */
START_TEST(a_32_bit_result_fills_the_top_bits)
{
    json_auto_t *run = lab_json("quality", ("--hash=" DATA "snippet.h:f"), "--index=high",
                                "--table=swiss", "--keys=random");
    ck_assert_double_lt(number_at(run, "results.0.counters.probes_per_operation"), 1.2);
    ck_assert_double_eq(
        number_at(required_record_at(run, "results.0.note_records", &user_hash_call),
                  "result_bits"),
        32);
}

#define ON_SECRET_KEYS " --keys=keys --key-type=text --out=out" QUICK "; ! grep -r hidden- out"
#define SECRET_KEYS "seq -f hidden-%g 100 999 >keys; "
#define LIBRARY                                            \
    "gcc -shared -fPIC -o libsum.so " DATA "hash-seed.c; " \
    "echo 'unsigned long NAME(const void *, unsigned long, unsigned long);' >sum.h; "

static const struct {
    const char *script;
    int exit_code;
    const char *printed;
} SCRIPTS[] = {
    {"lab micro --kernel=table --key-type=text --table=" LAB_SOURCE_DIR "/docs/examples/table.c"
     " --hash=" DATA "hash-c-string.c:f" QUICK,
     0, "f(string)"},
    {"lab micro --hash=fib --hash-seed=1", 2, "none of these hashes takes a seed"},
    {"lab micro --hash=" SHAPE "writes_32 --hash-seed=4294967296", 2, "at most 4294967295"},
    {"lab micro --hash=" SHAPE "times" QUICK, 1, "every key one hash with the seed 0"},
    {LIBRARY "lab micro --hash=sum.h:f:-DNAME=f" QUICK "2>&1 | grep -q ':-lNAME' &&"
             "lab micro --hash=sum.h:f:-DNAME=f:-L.:-lsum --spec=jit --ops=1000 --rounds=4",
     0, "f(data"},
    {"lab export --hash=" SHAPE "writes_32 --hash-seed=9 --isa=baseline >map.h &&"
     "echo 'int main(void) { return map_own_hash(\"ab\", 2) != sum(\"ab\", 2, 9); }' >use.c &&"
     "gcc -include " DATA "shapes.h -include map.h use.c && ./a.out && cat map.h",
     0, "--hash-seed=9"},
    {"lab export --key-type=text --hash=" DATA "hash-c-string.c:f", 2, "needs a zero byte"},
    {"ln -s $(which lab as ld gcc) .; PATH=. lab micro --hash=" DATA "view.cpp:f" QUICK, 1,
     "needs the C++ compiler, which is not on PATH; install g++"},
    /* Reports are not private, so a failed check quotes no text. */
    {SECRET_KEYS
     "echo 'unsigned long f(const void *p, unsigned long n) { return (long)p + n; }' >h.c;"
     "lab micro --hash=h.c:f" ON_SECRET_KEYS,
     0, "for a key of length 10"},
    {SECRET_KEYS "sed 's/&slot->value : NULL/NULL : NULL/' " LAB_SOURCE_DIR
                 "/docs/examples/table.c >t.c;"
                 "lab micro --kernel=table --table=t.c" ON_SECRET_KEYS,
     0, "of a key of length 10"},
    /* The signature has changed since the commit. */
    {"git init -q; cp " DATA "snippet.h h.c; git add h.c; "
     "git -c user.name=lab -c user.email=lab@localhost commit -qm old; cp " DATA "hash-seed.c h.c; "
     "lab micro --hash=h.c:f --base=HEAD" QUICK,
     0, "f(key)"},
};

START_TEST(a_command_takes_the_hash_or_says_why_not)
{
    assert_shell(SCRIPTS[_i].script, SCRIPTS[_i].exit_code, SCRIPTS[_i].printed);
}

START_TEST(seeds_are_variants_of_the_hashes_that_take_one)
{
    json_auto_t *run = lab_json("micro", ("--hash=fib," DATA "hash-seed.c:f"), "--hash-seed=1,2",
                                "--spec=jit", "--once", "--ops=100");
    ck_assert_uint_eq(json_array_size(json_at(run, "results")), 3);
    ck_assert_ptr_null(json_at(run, "results.0.axes.hash-seed"));
    ck_assert_str_eq(text_at(run, "results.2.axes.hash-seed"), "2");
    ck_assert_str_ne(text_at(run, "results.1.digest"), text_at(run, "results.2.digest"));
}

void add_tests(TCase *tests)
{
    add_sampled_loop_test(tests, a_shape_gives_the_right_hash_and_says_how_it_was_called,
                          G_N_ELEMENTS(SHAPES), 2);
    add_sampled_loop_test(tests, nothing_is_cut_short_or_guessed, G_N_ELEMENTS(MISFITS), 2);
    tcase_add_test(tests, the_advised_wrapper_works_as_it_is_printed);
    tcase_add_test(tests, a_32_bit_result_fills_the_top_bits);
    tcase_add_test(tests, seeds_are_variants_of_the_hashes_that_take_one);
    tcase_add_loop_test(tests, a_command_takes_the_hash_or_says_why_not, 0, G_N_ELEMENTS(SCRIPTS));
}
