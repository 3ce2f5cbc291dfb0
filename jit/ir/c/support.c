/*
 * The primitives and the macros, as C. None needs a compiler flag: CRC-32C is inline assembly, and
 * what takes AVX2 has an SSE2 form too.
 */
#include "jit/ir/c/printer.h"

struct definition {
    const char *name; /* a macro or a builtin, unless it starts with a lower-case letter */
    const char *headers;
    const char *text; /* '$' stands for the prefix */
};

static const struct definition DEFINITIONS[SUPPORT_COUNT] = {
    [IR_MUL_HIGH] = {"mul_high", NULL,
                     "/* The top half of the 128-bit product. */\n"
                     "LAB_INLINE uint64_t $mul_high(uint64_t a, uint64_t b)\n{\n"
                     "    return (uint64_t)((__uint128_t)a * b >> 64);\n}\n"},
    [IR_MUL_HIGH_SIGNED] = {"mul_high_signed", NULL,
                            "/* The top half of the 128-bit product. */\n"
                            "LAB_INLINE int64_t $mul_high_signed(int64_t a, int64_t b)\n{\n"
                            "    return (int64_t)((__int128_t)a * b >> 64);\n}\n"},
    [IR_TRAILING_ZEROS] = {"trailing_zeros", NULL,
                           "LAB_INLINE uint64_t $trailing_zeros(uint64_t nonzero)\n{\n"
                           "    return (uint64_t)__builtin_ctzll(nonzero);\n}\n"},
    [IR_COUNT_ONES] = {"count_ones", NULL,
                       "LAB_INLINE uint64_t $count_ones(uint64_t word)\n{\n"
                       "    return (uint64_t)__builtin_popcountll(word);\n}\n"},
    [IR_COPY_BYTES] = {"__builtin_memcpy", NULL, ""},
    [IR_FILL_BYTES] = {"__builtin_memset", NULL, ""},
    [IR_CRC32C_WORD] = {"crc32c_word", NULL,
                        "LAB_INLINE uint64_t $crc32c_word(uint64_t crc, uint64_t word)\n{\n"
                        "    __asm__(\"crc32q %1, %0\" : \"+r\"(crc) : \"r\"(word));\n"
                        "    return crc;\n}\n"},
    [IR_CRC32C_BYTE] = {"crc32c_byte", NULL,
                        "LAB_INLINE uint64_t $crc32c_byte(uint64_t crc, uint8_t byte)\n{\n"
                        "    __asm__(\"crc32b %1, %k0\" : \"+r\"(crc) : \"q\"(byte));\n"
                        "    return crc;\n}\n"},
    [IR_MATCH_BYTES] = {"match_bytes", "emmintrin.h",
                        "/* Bit i is set where bytes[i] equals `byte`, for 16 bytes. */\n"
                        "LAB_INLINE uint64_t $match_bytes(const void *bytes, uint8_t byte)\n{\n"
                        "    __m128i loaded = _mm_loadu_si128((const __m128i *)bytes);\n"
                        "    return (uint32_t)_mm_movemask_epi8(_mm_cmpeq_epi8(loaded, "
                        "_mm_set1_epi8((char)byte)));\n}\n"},

    [IR_MATCH_WORDS] =
        {"match_words", "emmintrin.h immintrin.h",
         "/* Bit i is set where words[i] equals `word`, for 4 words. */\n"
         "LAB_INLINE uint64_t $match_words(const void *words, uint64_t word)\n{\n"
         "#ifdef __AVX2__\n"
         "    __m256i loaded = _mm256_loadu_si256((const __m256i *)words);\n"
         "    __m256i equal = _mm256_cmpeq_epi64(loaded, _mm256_set1_epi64x((int64_t)word));\n"
         "    return (uint32_t)_mm256_movemask_pd(_mm256_castsi256_pd(equal));\n"
         "#else\n"
         "    /* SSE2 compares 32 bits at a time, and both halves of a word must match. */\n"
         "    const __m128i *pairs = (const __m128i *)words;\n"
         "    __m128i wanted = _mm_set1_epi64x((int64_t)word);\n"
         "    __m128 a = _mm_castsi128_ps(_mm_cmpeq_epi32(_mm_loadu_si128(&pairs[0]), wanted));\n"
         "    __m128 b = _mm_castsi128_ps(_mm_cmpeq_epi32(_mm_loadu_si128(&pairs[1]), wanted));\n"
         "    __m128 equal = _mm_and_ps(_mm_shuffle_ps(a, b, 0x88), _mm_shuffle_ps(a, b, 0xDD));\n"
         "    return (uint32_t)_mm_movemask_ps(equal);\n"
         "#endif\n}\n"},
    [IR_MATCH_HALF_WORDS] =
        {"match_half_words", "emmintrin.h immintrin.h",
         "/* Bit i is set where words[i] equals `word`, for 8 words of 32 bits. */\n"
         "LAB_INLINE uint64_t $match_half_words(const void *words, uint32_t word)\n{\n"
         "#ifdef __AVX2__\n"
         "    __m256i loaded = _mm256_loadu_si256((const __m256i *)words);\n"
         "    __m256i equal = _mm256_cmpeq_epi32(loaded, _mm256_set1_epi32((int32_t)word));\n"
         "    return (uint32_t)_mm256_movemask_ps(_mm256_castsi256_ps(equal));\n"
         "#else\n"
         "    const __m128i *fours = (const __m128i *)words;\n"
         "    __m128i wanted = _mm_set1_epi32((int32_t)word);\n"
         "    __m128 a = _mm_castsi128_ps(_mm_cmpeq_epi32(_mm_loadu_si128(&fours[0]), wanted));\n"
         "    __m128 b = _mm_castsi128_ps(_mm_cmpeq_epi32(_mm_loadu_si128(&fours[1]), wanted));\n"
         "    return (uint32_t)(_mm_movemask_ps(a) | _mm_movemask_ps(b) << 4);\n"
         "#endif\n}\n"},
    [IR_ADD_MASKED_WORDS] =
        {"add_to_words", "emmintrin.h immintrin.h",
         "/* Adds `word` to those of 32 bytes of words that the mask selects, and stores them all. "
         "*/\n"
         "LAB_INLINE void $add_to_words(void *words, uint64_t word, const void *mask)\n{\n"
         "#ifdef __AVX2__\n"
         "    __m256i *all = (__m256i *)words, each = _mm256_set1_epi64x((int64_t)word);\n"
         "    __m256i added = _mm256_and_si256(each, _mm256_loadu_si256((const __m256i *)mask));\n"
         "    _mm256_storeu_si256(all, _mm256_add_epi64(_mm256_loadu_si256(all), added));\n"
         "#else\n"
         "    __m128i *halves = (__m128i *)words, each = _mm_set1_epi64x((int64_t)word);\n"
         "    for (int i = 0; i < 2; i++) {\n"
         "        __m128i added = _mm_and_si128(each, _mm_loadu_si128((const __m128i *)mask + "
         "i));\n"
         "        _mm_storeu_si128(&halves[i], _mm_add_epi64(_mm_loadu_si128(&halves[i]), "
         "added));\n"
         "    }\n"
         "#endif\n}\n"},
    [IR_ADD_MASKED_HALF_WORDS] =
        {"add_to_half_words", "emmintrin.h immintrin.h",
         "/* Adds `word` to those of 32 bytes of words that the mask selects, and stores them all. "
         "*/\n"
         "LAB_INLINE void $add_to_half_words(void *words, uint32_t word, const void *mask)\n{\n"
         "#ifdef __AVX2__\n"
         "    __m256i *all = (__m256i *)words, each = _mm256_set1_epi32((int32_t)word);\n"
         "    __m256i added = _mm256_and_si256(each, _mm256_loadu_si256((const __m256i *)mask));\n"
         "    _mm256_storeu_si256(all, _mm256_add_epi32(_mm256_loadu_si256(all), added));\n"
         "#else\n"
         "    __m128i *halves = (__m128i *)words, each = _mm_set1_epi32((int32_t)word);\n"
         "    for (int i = 0; i < 2; i++) {\n"
         "        __m128i added = _mm_and_si128(each, _mm_loadu_si128((const __m128i *)mask + "
         "i));\n"
         "        _mm_storeu_si128(&halves[i], _mm_add_epi32(_mm_loadu_si128(&halves[i]), "
         "added));\n"
         "    }\n"
         "#endif\n}\n"},
    [IR_LOAD_LANES] = {"load_lanes", "string.h",
                       "LAB_INLINE $u16x16 $load_lanes(const uint16_t *from)\n{\n"
                       "    $u16x16 lanes;\n"
                       "    memcpy(&lanes, from, sizeof lanes);\n"
                       "    return lanes;\n}\n"},
    /* Macros, because without AVX GCC remarks on every function that takes lanes. */
    [IR_STORE_LANES] =
        {"LAB_STORE_LANES", "string.h",
         "#define LAB_STORE_LANES(to, lanes) \\\n"
         "    __extension__({ __typeof__(lanes) v_ = lanes; memcpy(to, &v_, 32); })\n"},
    [IR_ZERO_LANES] =
        {"LAB_ZERO_LANES", "emmintrin.h immintrin.h string.h",
         "/* Bits 2i and 2i+1 are set where lane i is zero. */\n"
         "#ifdef __AVX2__\n"
         "#define LAB_ZERO_LANES(lanes) \\\n"
         "    ((uint64_t)(uint32_t)_mm256_movemask_epi8((__m256i)((lanes) == 0)))\n"
         "#else\n"
         "#define LAB_ZERO_HALF(half) \\\n"
         "    ((uint64_t)_mm_movemask_epi8(_mm_cmpeq_epi16(half, _mm_setzero_si128())))\n"
         "#define LAB_ZERO_LANES(lanes) __extension__({ \\\n"
         "    __typeof__(lanes) v_ = lanes; \\\n"
         "    __m128i halves_[2]; \\\n"
         "    memcpy(halves_, &v_, 32); \\\n"
         "    LAB_ZERO_HALF(halves_[0]) | LAB_ZERO_HALF(halves_[1]) << 16; })\n"
         "#endif\n"},
    [IR_OPAQUE] = {"opaque", NULL,
                   "/* The same value, which the optimiser must treat as unknown. */\n"
                   "LAB_INLINE uint64_t $opaque(uint64_t word)\n{\n"
                   "    __asm__(\"\" : \"+r\"(word));\n"
                   "    return word;\n}\n"},
    [IR_BARRIER] = {"barrier", NULL,
                    "/* The same value, in a step that the optimiser cannot merge or drop. */\n"
                    "LAB_INLINE uint64_t $barrier(uint64_t word)\n{\n"
                    "    __asm__ volatile(\"\" : \"+r\"(word));\n"
                    "    return word;\n}\n"},
    [IR_LIKELY] = {"LAB_LIKELY", NULL,
                   "#define LAB_LIKELY(condition) __builtin_expect(condition, 1)\n"},
    [IR_UNLIKELY] = {"LAB_UNLIKELY", NULL,
                     "#define LAB_UNLIKELY(condition) __builtin_expect(condition, 0)\n"},
    [IR_PREFETCH] = {"__builtin_prefetch", NULL, ""},
    [IR_ASSUME] = {"LAB_ASSUME", NULL,
                   "#define LAB_ASSUME(fact) ((fact) ? (void)0 : __builtin_unreachable())\n"},
    [SUPPORT_INLINE] = {"LAB_INLINE", NULL,
                        "#define LAB_INLINE static inline __attribute__((always_inline))\n"},
    [SUPPORT_NOINLINE] = {"LAB_NOINLINE", NULL,
                          "#define LAB_NOINLINE static __attribute__((noinline))\n"},
    [SUPPORT_POINTER_CALL] =
        {"LAB_POINTER_TO", NULL,
         "/* A pointer that the optimiser cannot see through, as in a generic table. */\n"
         "#define LAB_POINTER_TO(function) \\\n"
         "    __extension__({ __typeof__(&function) p = function; __asm__(\"\" : \"+r\"(p)); p; "
         "})\n"},
    [SUPPORT_LANES] = {"u16x16", NULL,
                       "/* Lanes never cross a real call, so their ABI does not matter. */\n"
                       "#pragma GCC diagnostic ignored \"-Wpsabi\"\n"
                       "typedef uint16_t $u16x16 __attribute__((vector_size(32)));\n"},
    [SUPPORT_LANES_OF] = {"lanes_of", NULL,
                          "LAB_INLINE $u16x16 $lanes_of(uint16_t each)\n{\n"
                          "    $u16x16 zeros = {0};\n"
                          "    return zeros + each;\n}\n"},
};

static bool is_definition(uint32_t support)
{
    return g_ascii_islower(DEFINITIONS[support].name[0]);
}

const char *c_support_name(const struct printer *printer, uint32_t support)
{
    const char *name = DEFINITIONS[support].name;
    return is_definition(support) ? c_prefixed(printer, name) : name;
}

const char *c_use(struct printer *printer, uint32_t support)
{
    printer->uses[support] = true;
    printer->uses[SUPPORT_INLINE] |= is_definition(support);
    printer->uses[SUPPORT_LANES] |= strstr(DEFINITIONS[support].text, "$u16x16") != NULL;
    c_include(printer, DEFINITIONS[support].headers);
    return c_support_name(printer, support);
}

void c_print_support(const struct printer *printer, GString *macros, GString *definitions)
{
    /* The primitives come last, because they need the rest. */
    for (uint32_t i = 0; i < SUPPORT_COUNT; i++) {
        const uint32_t support = (i + IR_PRIMITIVE_COUNT) % SUPPORT_COUNT;
        if (!printer->uses[support])
            continue;
        g_autoptr(GString) text = g_string_new(DEFINITIONS[support].text);
        g_string_replace(text, "$", c_prefixed(printer, ""), 0);
        if (is_definition(support))
            g_string_append_printf(definitions, "\n%s", text->str);
        else
            g_string_append(macros, text->str);
    }
}
