#include "lab/export/placeholders.h"

#include <inttypes.h>

/* A placeholder may use those below it. */
static const struct placeholder {
    enum kind kinds;
    const char *name, *text;
} PLACEHOLDERS[] = {
    {FIXED, "@KEY@", "@K@ key"},
    {FIXED, "@PASS_KEY@", "key"},
    {FIXED, "@KEY_OUT@", "@K@ *key"},
    {FIXED, "@KEYS@", "const @K@ *keys"},
    {TEXTS, "@KEY@", "const void *key, size_t length"},
    {TEXTS, "@PASS_KEY@", "key, length"},
    {TEXTS, "@KEY_OUT@", "const char **key, size_t *length"},
    {TEXTS, "@KEYS@", "const void *keys, const size_t *lengths"},

    /* From the caller's key to the table's. */
    {PLAIN, "@CONVERT@", ""},
    {PLAIN, "@CONVERTED@", "key"},
    {DOUBLES, "@CONVERT@", "    uint64_t bits;\n    memcpy(&bits, &key, sizeof bits);\n"},
    {DOUBLES, "@CONVERTED@", "bits"},
    {TEXTS, "@CONVERT@", "    struct $_text text = {(uint8_t *)key, length};\n"},
    {TEXTS, "@CONVERTED@", "text"},
    {PLAIN, "@CONVERTED_KEYS@", "(@K@ *)keys"},
    {DOUBLES, "@CONVERTED_KEYS@", "(uint64_t *)keys"},
    {TEXTS, "@CONVERTED_KEYS@", "(uint8_t **)keys, (uint64_t *)lengths"},

    /* And back. */
    {PLAIN, "@RECEIVE@", ""},
    {PLAIN, "@RECEIVED@", "key"},
    {PLAIN, "@GIVE@", ""},
    {DOUBLES, "@RECEIVE@", "    uint64_t given = 0;\n"},
    {TEXTS, "@RECEIVE@", "    struct $_text given = {NULL, 0};\n"},
    {ALL & ~PLAIN, "@RECEIVED@", "&given"},
    {DOUBLES, "@GIVE@", "    if (value != NULL)\n        memcpy(key, &given, sizeof given);\n"},
    {TEXTS, "@GIVE@",
     "    if (value != NULL) {\n"
     "        *key = (const char *)@GIVEN@data;\n"
     "        *length = @GIVEN@length;\n"
     "    }\n"},
    {TEXTS, "@GIVEN@", "given."},

    {FIXED, "@KEEPING@", ""},
    {COPIED, "@KEEPING@",
     " A new key is copied. A zero byte follows the copy, which stays where it is until the key is "
     "erased."},
    {INLINED, "@KEEPING@",
     " A new key is copied. A zero byte follows the copy, which lasts as long as a pointer to a "
     "value."},
    {VIEWED, "@KEEPING@",
     " The map keeps a new key's address, so its bytes must stay as they are until it is erased."},
    {ALL & ~TEXTS, "@ARRAYS@", ""},
    {TEXTS, "@ARRAYS@", " `keys` is an array of pointers."},
    {ALL, "@FENCE@",
     "    __asm__(\"\" : : \"r\"(keys), \"r\"(results) : \"memory\"); /* the table sees other "
     "types */\n"},
};

/* Only the compiler knows whether it is an integer. */
static const char INTEGER_CHECK[] =
    "    if (__builtin_classify_type(amount) != __builtin_classify_type(0))\n"
    "        $_add_needs_a_value_type_that_is_an_integer();\n";

/* NULL if no integer has this size. */
static const char *integer_of(uint64_t size)
{
    static const char *const NAMES[] = {
        [1] = "uint8_t", "uint16_t", [4] = "uint32_t", [8] = "uint64_t"};
    return size < G_N_ELEMENTS(NAMES) ? NAMES[size] : NULL;
}

bool export_is_of(enum kind kinds, const struct export *export)
{
    static const enum kind TEXT_KINDS[] = {
        [TEXT_COPY] = COPIED, [TEXT_INLINE] = INLINED, [TEXT_VIEW] = VIEWED};
    const struct variant *variant = &export->variant;
    const enum kind fixed = variant->key_type->kind == KIND_F64 ? DOUBLES : PLAIN;
    return (kinds & (variant->key_type == KEY_TEXT ? TEXT_KINDS[variant->text_keys] : fixed)) &&
           (!(kinds & IF_NUMBERS) || integer_of(variant->value_size));
}

static void replace_number(GString *text, const char *placeholder, uint64_t number)
{
    g_autofree char *digits = g_strdup_printf("%" PRIu64, number);
    g_string_replace(text, placeholder, digits, 0);
}

char *placeholders_expand(const struct export *export, const char *template)
{
    const struct key_type *key = export->variant.key_type;
    const uint64_t size = export->variant.value_size;
    GString *text = g_string_new(template);
    for (const struct placeholder *placeholder = PLACEHOLDERS;
         placeholder < PLACEHOLDERS + G_N_ELEMENTS(PLACEHOLDERS); placeholder++)
        if (export_is_of(placeholder->kinds, export))
            g_string_replace(text, placeholder->name, placeholder->text, 0);
    const char *scalar = key->kind == KIND_F64 ? "double" : integer_of(key->size);
    const char *value = integer_of(size) ? integer_of(size) : "void";
    g_string_replace(text, "@K@", key_type_is_compound(key) ? "struct $_key" : scalar, 0);
    g_string_replace(text, "@V@", export->value_type ? "$_value_type" : value, 0);
    const char *stored = size == MAP_SET ? "uint8_t" : "struct $_table_value";
    g_string_replace(text, "@N@", integer_of(size) ? value : stored, 0);
    g_string_replace(text, "@INTEGER_CHECK@", export->value_type ? INTEGER_CHECK : "", 0);
    g_string_replace(text, "@T@", export->value_type ? export->value_type : "", 0);
    g_string_replace(text, "$", export->prefix, 0);
    replace_number(text, "@SIZE@", size);
    replace_number(text, "@ALIGNMENT@", MIN(size & -size, 8));
    replace_number(text, "@RESERVE@", export->variant.reserve);
    return g_string_free(text, false);
}

void placeholders_print(GString *out, const struct export *export, const char *text)
{
    g_autofree char *expanded = placeholders_expand(export, text);
    g_string_append(out, expanded);
}
