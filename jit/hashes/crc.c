/*
 * CRC-32 and CRC-32C of a text, or of an integer's eight bytes, low byte first. CRC-32C is one
 * instruction where the instruction set has it. Otherwise each byte indexes a table of its own
 * ("slicing by 8").
 */
#include <zlib.h>

#include "jit/hashes/hash.h"

static const uint32_t CRC32_POLYNOMIAL = 0xEDB88320, CRC32C_POLYNOMIAL = 0x82F63B78;
static const uint64_t ONES = UINT32_MAX; /* the start value and the final xor */

static uint32_t shift_out(uint32_t crc, uint32_t bits, uint32_t polynomial)
{
    while (bits--)
        crc = crc >> 1 ^ (crc & 1 ? polynomial : 0);
    return crc;
}

/* Entry 256 * n + byte is the CRC of that byte followed by n zero bytes. */
static ir_val *slices_of(ir_module *ir, uint32_t polynomial)
{
    uint32_t entries[8 * 256];
    for (uint32_t i = 0; i < G_N_ELEMENTS(entries); i++)
        entries[i] = shift_out(i % 256, 8 * (1 + i / 256), polynomial);
    return ir_constants(ir, "crc_slices", IR_U32, entries, G_N_ELEMENTS(entries));
}

static ir_val *emit_sliced(ir_val *crc, ir_val *word, uint32_t polynomial)
{
    ir_module *ir = ir_module_of(word);
    ir_val *slices = slices_of(ir, polynomial);
    ir_val *bytes = ir_let("bytes", ir_xor(word, crc));
    ir_val *sum = ir_let("sum", ir_at(slices, ir_shr(bytes, 56)));
    for (uint32_t i = 0; i < 7; i++)
        ir_xor_into(sum, ir_at(slices, ir_add(ir_and(ir_shr(bytes, 8 * i), 0xFF), 256 * (7 - i))));
    return ir_cast(IR_U64, sum);
}

static ir_val *emit_crc32(const struct variant *variant G_GNUC_UNUSED, ir_val *key)
{
    return ir_xor(emit_sliced(ir_u64(ir_module_of(key), ONES), key, CRC32_POLYNOMIAL), ONES);
}

static uint64_t crc32_of(uint64_t key, uint64_t modulus G_GNUC_UNUSED)
{
    return crc32(0, (const Bytef *)&key, sizeof key);
}

const struct hash crc32_hash = {
    .name = "crc32",
    .summary = "CRC-32 as in zlib, from tables",
    .width = 32,
    .emit = emit_crc32,
    .oracle = crc32_of,
};

static ir_val *emit_crc32c_word(const struct variant *variant, ir_val *crc, ir_val *word)
{
    if (variant->isa == ISA_AVX2)
        return ir_crc32c(crc, word);
    return emit_sliced(crc, word, CRC32C_POLYNOMIAL);
}

static ir_val *emit_crc32c(const struct variant *variant, ir_val *key)
{
    return ir_xor(emit_crc32c_word(variant, ir_u64(ir_module_of(key), ONES), key), ONES);
}

static uint64_t crc32c_of(uint64_t key, uint64_t modulus G_GNUC_UNUSED)
{
    const uint32_t half_way = shift_out((uint32_t)(key ^ ONES), 32, CRC32C_POLYNOMIAL);
    return shift_out(half_way ^ (uint32_t)(key >> 32), 32, CRC32C_POLYNOMIAL) ^ ONES;
}

static ir_val *emit_crc32c_byte(const struct variant *variant, ir_val *crc, ir_val *byte)
{
    if (variant->isa == ISA_AVX2)
        return ir_crc32c(crc, byte);
    ir_val *slices = slices_of(ir_module_of(crc), CRC32C_POLYNOMIAL);
    ir_val *entry = ir_at(slices, ir_and(ir_xor(crc, ir_cast(IR_U64, byte)), 0xFF));
    return ir_xor(ir_shr(crc, 8), ir_cast(IR_U64, entry));
}

static ir_val *emit_crc32c_text(const struct variant *variant, ir_val *data, ir_val *length)
{
    ir_module *ir = ir_module_of(data);
    ir_val *crc = ir_let("crc", ir_u64(ir, ONES));
    ir_val *done = ir_let("done", ir_u64(ir, 0));
    IR_WHILE (ir_le(ir_add(done, 8), length)) {
        ir_val *word = ir_let("word", ir_load(ir_bytes_at(data, done), 8));
        ir_set(crc, emit_crc32c_word(variant, crc, word));
        ir_add_to(done, 8);
    }
    IR_WHILE (ir_lt(done, length)) {
        ir_set(crc, emit_crc32c_byte(variant, crc, ir_at(data, done)));
        ir_add_to(done, 1);
    }
    return ir_xor(crc, ONES);
}

static uint64_t crc32c_of_text(const uint8_t *data, uint64_t length)
{
    uint32_t crc = UINT32_MAX;
    for (uint64_t i = 0; i < length; i++)
        crc = shift_out(crc ^ data[i], 8, CRC32C_POLYNOMIAL);
    return crc ^ ONES;
}

const struct hash crc32c_hash = {
    .name = "crc32c",
    .summary = "CRC-32C, in one instruction where there is one",
    .width = 32,
    .emit = emit_crc32c,
    .oracle = crc32c_of,
    .emit_text = emit_crc32c_text,
    .text_oracle = crc32c_of_text,
};
