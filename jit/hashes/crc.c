/*
 * CRC-32 and CRC-32C of a key's eight bytes, low byte first. CRC-32C is one instruction where the
 * instruction set has it. Otherwise each byte indexes a table of its own ("slicing by 8").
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

static ir_val *emit_crc32c(const struct variant *variant, ir_val *key)
{
    ir_val *start = ir_u64(ir_module_of(key), ONES);
    if (variant->isa == ISA_AVX2)
        return ir_xor(ir_crc32c(start, key), ONES);
    return ir_xor(emit_sliced(start, key, CRC32C_POLYNOMIAL), ONES);
}

static uint64_t crc32c_of(uint64_t key, uint64_t modulus G_GNUC_UNUSED)
{
    const uint32_t half_way = shift_out((uint32_t)(key ^ ONES), 32, CRC32C_POLYNOMIAL);
    return shift_out(half_way ^ (uint32_t)(key >> 32), 32, CRC32C_POLYNOMIAL) ^ ONES;
}

const struct hash crc32c_hash = {
    .name = "crc32c",
    .summary = "CRC-32C, in one instruction where there is one",
    .width = 32,
    .emit = emit_crc32c,
    .oracle = crc32c_of,
};
