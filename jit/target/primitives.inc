@ The primitives as C on x86. None needs a compiler flag: CRC-32C is inline assembly, and what
@ takes AVX2 has an SSE2 form too.
@if crc32c_word

LAB_INLINE uint64_t $crc32c_word(uint64_t crc, uint64_t word)
{
    __asm__("crc32q %1, %0" : "+r"(crc) : "r"(word));
    return crc;
}
@end
@if crc32c_byte

LAB_INLINE uint64_t $crc32c_byte(uint64_t crc, uint8_t byte)
{
    __asm__("crc32b %1, %k0" : "+r"(crc) : "q"(byte));
    return crc;
}
@end
@if match_bytes

/* Bit i is set where bytes[i] equals `byte`, for 16 bytes. */
LAB_INLINE uint64_t $match_bytes(const void *bytes, uint8_t byte)
{
    __m128i loaded = _mm_loadu_si128((const __m128i *)bytes);
    return (uint32_t)_mm_movemask_epi8(_mm_cmpeq_epi8(loaded, _mm_set1_epi8((char)byte)));
}
@end
@if match_words

/* Bit i is set where words[i] equals `word`, for 4 words. */
LAB_INLINE uint64_t $match_words(const void *words, uint64_t word)
{
#ifdef __AVX2__
    __m256i loaded = _mm256_loadu_si256((const __m256i *)words);
    __m256i equal = _mm256_cmpeq_epi64(loaded, _mm256_set1_epi64x((int64_t)word));
    return (uint32_t)_mm256_movemask_pd(_mm256_castsi256_pd(equal));
#else
    /* SSE2 compares 32 bits at a time, and both halves of a word must match. */
    const __m128i *pairs = (const __m128i *)words;
    __m128i wanted = _mm_set1_epi64x((int64_t)word);
    __m128 a = _mm_castsi128_ps(_mm_cmpeq_epi32(_mm_loadu_si128(&pairs[0]), wanted));
    __m128 b = _mm_castsi128_ps(_mm_cmpeq_epi32(_mm_loadu_si128(&pairs[1]), wanted));
    __m128 equal = _mm_and_ps(_mm_shuffle_ps(a, b, 0x88), _mm_shuffle_ps(a, b, 0xDD));
    return (uint32_t)_mm_movemask_ps(equal);
#endif
}
@end
@if match_half_words

/* Bit i is set where words[i] equals `word`, for 8 words of 32 bits. */
LAB_INLINE uint64_t $match_half_words(const void *words, uint32_t word)
{
#ifdef __AVX2__
    __m256i loaded = _mm256_loadu_si256((const __m256i *)words);
    __m256i equal = _mm256_cmpeq_epi32(loaded, _mm256_set1_epi32((int32_t)word));
    return (uint32_t)_mm256_movemask_ps(_mm256_castsi256_ps(equal));
#else
    const __m128i *fours = (const __m128i *)words;
    __m128i wanted = _mm_set1_epi32((int32_t)word);
    __m128 a = _mm_castsi128_ps(_mm_cmpeq_epi32(_mm_loadu_si128(&fours[0]), wanted));
    __m128 b = _mm_castsi128_ps(_mm_cmpeq_epi32(_mm_loadu_si128(&fours[1]), wanted));
    return (uint32_t)(_mm_movemask_ps(a) | _mm_movemask_ps(b) << 4);
#endif
}
@end
@if add_to_words

/* Adds `word` to those of 32 bytes of words that the mask selects, and stores them all. */
LAB_INLINE void $add_to_words(void *words, uint64_t word, const void *mask)
{
#ifdef __AVX2__
    __m256i *all = (__m256i *)words, each = _mm256_set1_epi64x((int64_t)word);
    __m256i added = _mm256_and_si256(each, _mm256_loadu_si256((const __m256i *)mask));
    _mm256_storeu_si256(all, _mm256_add_epi64(_mm256_loadu_si256(all), added));
#else
    __m128i *halves = (__m128i *)words, each = _mm_set1_epi64x((int64_t)word);
    for (int i = 0; i < 2; i++) {
        __m128i added = _mm_and_si128(each, _mm_loadu_si128((const __m128i *)mask + i));
        _mm_storeu_si128(&halves[i], _mm_add_epi64(_mm_loadu_si128(&halves[i]), added));
    }
#endif
}
@end
@if add_to_half_words

/* Adds `word` to those of 32 bytes of words that the mask selects, and stores them all. */
LAB_INLINE void $add_to_half_words(void *words, uint32_t word, const void *mask)
{
#ifdef __AVX2__
    __m256i *all = (__m256i *)words, each = _mm256_set1_epi32((int32_t)word);
    __m256i added = _mm256_and_si256(each, _mm256_loadu_si256((const __m256i *)mask));
    _mm256_storeu_si256(all, _mm256_add_epi32(_mm256_loadu_si256(all), added));
#else
    __m128i *halves = (__m128i *)words, each = _mm_set1_epi32((int32_t)word);
    for (int i = 0; i < 2; i++) {
        __m128i added = _mm_and_si128(each, _mm_loadu_si128((const __m128i *)mask + i));
        _mm_storeu_si128(&halves[i], _mm_add_epi32(_mm_loadu_si128(&halves[i]), added));
    }
#endif
}
@end
