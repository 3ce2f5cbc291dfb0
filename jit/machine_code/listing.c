#include "jit/machine_code/listing.h"

#include <inttypes.h>

#include "jit/hashes/hash.h"
#include "jit/hashes/remainder.h"
#include "jit/ir/c/c.h"
#include "jit/library.h"

enum { NOTE_COLUMN = 36 };

char *listing_c(const struct build *build, enum extent extent)
{
    g_autoptr(Generator) generator = build_generate(build);
    const struct c_options options = {.only_from = extent == EXTENT_TIMED_PATH ? RUN_SYMBOL : NULL};
    const struct c_text code = c_print(generator->ir, &options);
    return extent == EXTENT_WHOLE ? g_strconcat(code.preamble, code.definitions, NULL)
                                  : g_strdup(code.definitions + strspn(code.definitions, "\n"));
}

struct annotator {
    uint64_t modulus;
    bool by_halves;               /* the multiplier is applied 32 bits at a time */
    struct reciprocal reciprocal; /* with a shift of 0 if the code has none */
    bool has_multiplied;          /* since the reciprocal's shift was last seen */
};

static const struct instruction *instruction_at(const struct disassembly *code, guint index)
{
    return &g_array_index(code->instructions, struct instruction, index);
}

/*
 * Read from the machine code, because GCC and libdivide choose numbers of their own. The same
 * digits may fit several shifts, and none below `least_shift` divides exactly.
 */
static struct reciprocal find_reciprocal(const struct disassembly *code, uint64_t modulus,
                                         uint32_t least_shift)
{
    for (guint i = 0; i < code->instructions->len; i++) {
        const uint64_t immediate = instruction_at(code, i)->immediate;
        for (uint32_t shift = least_shift; shift < 128 && immediate > INT16_MAX; shift++) {
            const unsigned __int128 rounded = ((unsigned __int128)1 << shift) / modulus + 1;
            if (rounded >> 65 == 0 && (uint64_t)rounded == immediate)
                return (struct reciprocal){immediate, shift, rounded >> 64 != 0};
        }
    }
    return (struct reciprocal){0};
}

static struct annotator annotator_for(const struct variant *variant, const struct disassembly *code)
{
    struct annotator annotator = {.modulus = variant->modulus};
    if (!hash_takes_remainder(variant->hash) || !remainder_multiplies(variant->modulus))
        return annotator;
    annotator.by_halves = variant->rem >= REM_LIMBS;
    annotator.reciprocal =
        remainder_reciprocal(variant->modulus, variant->hash == &mod_signed_hash);
    if (!annotator.by_halves)
        annotator.reciprocal = find_reciprocal(code, variant->modulus, annotator.reciprocal.shift);
    return annotator;
}

/* What the instruction's constant is, or NULL. */
static const char *meaning_of(struct annotator *annotator, const struct instruction *instruction)
{
    const struct reciprocal reciprocal = annotator->reciprocal;
    const uint64_t immediate = instruction->immediate;
    annotator->has_multiplied |=
        instruction->kind ==
        (annotator->by_halves ? INSTRUCTION_MULTIPLICATION : INSTRUCTION_WIDE_MULTIPLICATION);
    if (reciprocal.shift == 0 || immediate == 0)
        return NULL;
    if (immediate == reciprocal.multiplier)
        return "the multiplier";
    if (annotator->by_halves && immediate == reciprocal.multiplier >> 32)
        return "the multiplier's high half";
    if (annotator->by_halves && immediate == (uint32_t)reciprocal.multiplier)
        return "the multiplier's low half";
    const bool shifts =
        g_str_equal(instruction->mnemonic, "shr") || g_str_equal(instruction->mnemonic, "sar");
    if (!shifts || !annotator->has_multiplied ||
        immediate != reciprocal.shift - 64 - reciprocal.is_wide)
        return NULL;
    annotator->has_multiplied = false;
    return reciprocal.is_wide ? "the shift, less 65" : "the shift, less 64";
}

static char *note_on(struct annotator *annotator, const struct instruction *instruction)
{
    static const char *const kinds[INSTRUCTION_KINDS] = {
        [INSTRUCTION_DIVISION] = "division",
        [INSTRUCTION_MULTIPLICATION] = "multiplication",
        [INSTRUCTION_WIDE_MULTIPLICATION] = "wide multiplication",
        [INSTRUCTION_DIRECT_CALL] = "direct call",
        [INSTRUCTION_INDIRECT_CALL] = "indirect call",
    };
    const char *kind = kinds[instruction->kind], *meaning = meaning_of(annotator, instruction);
    if (kind && meaning)
        return g_strconcat(kind, " by ", meaning, NULL);
    if (kind || !instruction->refers_to)
        return g_strdup(kind ? kind : meaning);
    return g_str_equal(instruction->mnemonic, "lea")
               ? g_strconcat("the address of ", instruction->refers_to, NULL)
               : g_strdup("cold call, not counted");
}

/* Labels are numbered in the order of the listing, so that equal code reads the same. */
static GHashTable *labels_new(const struct disassembly *code)
{
    g_autoptr(GHashTable) targets = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < code->instructions->len; i++)
        g_hash_table_add(targets, GSIZE_TO_POINTER(instruction_at(code, i)->jumps_to));
    GHashTable *labels = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (guint i = 0; i < code->instructions->len; i++) {
        void *address = GSIZE_TO_POINTER(instruction_at(code, i)->address);
        if (g_hash_table_contains(targets, address))
            g_hash_table_insert(labels, address,
                                g_strdup_printf(".L%u", g_hash_table_size(labels) + 1));
    }
    return labels;
}

static void print_instruction(GString *out, const struct instruction *instruction,
                              GHashTable *labels, const char *note)
{
    const char *label = g_hash_table_lookup(labels, GSIZE_TO_POINTER(instruction->address));
    if (label)
        g_string_append_printf(out, "%s:\n", label);
    const char *target = g_hash_table_lookup(labels, GSIZE_TO_POINTER(instruction->jumps_to));
    if (instruction->refers_to && !g_str_equal(instruction->mnemonic, "lea"))
        target = instruction->refers_to;
    g_autofree char *text = target ? g_strconcat("    ", instruction->mnemonic, " ", target, NULL)
                                   : g_strconcat("    ", instruction->text, NULL);
    if (note)
        g_string_append_printf(out, "%-*s " LISTING_MARK "%s\n", NOTE_COLUMN - 1, text, note);
    else
        g_string_append_printf(out, "%s\n", text);
}

static void print_summary(GString *out, const struct disassembly *code,
                          const struct annotator *annotator)
{
    const uint32_t *counts = code->counts;
    g_string_append_printf(out,
                           "; instructions     %u\n; divisions        %u\n; multiplications  %u\n"
                           "; direct calls     %u\n; indirect calls   %u\n",
                           code->instructions->len, counts[INSTRUCTION_DIVISION],
                           counts[INSTRUCTION_MULTIPLICATION] +
                               counts[INSTRUCTION_WIDE_MULTIPLICATION],
                           counts[INSTRUCTION_DIRECT_CALL], counts[INSTRUCTION_INDIRECT_CALL]);
    const struct reciprocal reciprocal = annotator->reciprocal;
    if (reciprocal.shift > 0)
        g_string_append_printf(out,
                               "; multiplier       %s0x%" PRIX64 "\n"
                               ";                  (2^%u / %" PRIu64 ", rounded up)\n"
                               "; shift            %u\n",
                               reciprocal.is_wide ? "2^64 + " : "", reciprocal.multiplier,
                               reciprocal.shift, annotator->modulus, reciprocal.shift);
}

char *listing_assembly(const struct build *build, const struct disassembly *code)
{
    GString *out = g_string_new(NULL);
    struct annotator annotator = annotator_for(build->variant, code);
    g_autoptr(GHashTable) labels = labels_new(code);
    print_summary(out, code, &annotator);
    for (guint i = 0; i < code->instructions->len; i++) {
        const struct instruction *instruction = instruction_at(code, i);
        if (i == 0 || instruction->function != instruction_at(code, i - 1)->function)
            g_string_append_printf(out, "\n%s:\n", instruction->function);
        g_autofree char *note = note_on(&annotator, instruction);
        print_instruction(out, instruction, labels, note);
    }
    return g_string_free(out, false);
}
