/* Like many a snippet, it leaves its headers to the reader. */
uint32_t f(uint64_t key)
{
    return (key * 0x9E3779B97F4A7C15) >> 32;
}
