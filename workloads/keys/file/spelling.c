/* The ways to write a number, an address or an array of bytes. */
#include <arpa/inet.h>
#include <errno.h>
#include <float.h>
#include <math.h>

#include "workloads/keys/file/cell.h"

typedef unsigned __int128 uint128;

enum { IPV4_BYTES = 4, UUID_BYTES = 16 };
/* From here on a double skips integers, so one that was printed from a double may be another. */
#define FIRST_INEXACT (UINT64_C(1) << DBL_MANT_DIG)
/* R writes 100000 as 1e+05. From here on a spreadsheet writes any number that way, rounded. */
#define FIRST_ABBREVIATED UINT64_C(100000000000)

/* What the world's spreadsheets put between digits. */
#define NUMBER_MARKS ".,;'_ \t\u00A0\u202F\u2019"

enum reading { READ, NO_NUMBER, TOO_LARGE, FRACTION, ROUNDED };

G_GNUC_PRINTF(1, 2) static const char *cause(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_intern_string(text);
}

static bool has_hex_prefix(const char *text)
{
    return text[0] == '0' && g_ascii_tolower(text[1]) == 'x';
}

static enum reading read_digits(const char *digits, uint32_t base, uint128 *value)
{
    if (!*digits || !consists_of(digits, base == 16 ? HEX_DIGITS : DIGITS))
        return NO_NUMBER;
    for (*value = 0; *digits; digits++)
        if (__builtin_mul_overflow(*value, base, value) ||
            __builtin_add_overflow(*value, g_ascii_xdigit_value(*digits), value))
            return TOO_LARGE;
    return READ;
}

static bool read_double(const char *text, double *value)
{
    char *end;
    *value = g_ascii_strtod(text, &end);
    return end != text && !*end;
}

/* 7.0 or 1.001e+03, unless digits were lost. 1.000 may be a thousand. */
static enum reading read_whole_float(const char *text, uint128 *value)
{
    double number;
    if (!g_ascii_isdigit(*text) || !consists_of(text, DIGITS ".eE+-") ||
        !read_double(text, &number) || (!strchr(text, '.') && !strpbrk(text, "+-")))
        return NO_NUMBER;
    const size_t whole = strspn(text, DIGITS), mantissa = strcspn(text, "eE");
    const int64_t decimals = (int64_t)(mantissa - MIN(mantissa, whole + 1));
    const int64_t exponent = text[mantissa] ? g_ascii_strtoll(text + mantissa + 1, NULL, 10) : 0;
    if (number != floor(number) || (!text[mantissa] && whole <= 3 && decimals == 3))
        return FRACTION;
    const bool is_round = decimals <= 1 && number < FIRST_ABBREVIATED;
    if (number >= FIRST_INEXACT || (exponent > decimals && !is_round))
        return ROUNDED;
    /* A long fraction can vanish in the double. */
    for (int64_t i = MAX(exponent, 0); i < decimals; i++)
        if (text[whole + 1 + (size_t)i] != '0')
            return FRACTION;
    *value = (uint64_t)number;
    return errno == ERANGE ? FRACTION : READ;
}

/* A negative number is taken in two's complement. */
static enum reading read_integer(const char *text, uint32_t bits, struct spelling *spelling,
                                 uint128 *value)
{
    const bool is_negative = *text == '-';
    text += is_negative || *text == '+';
    enum reading reading =
        has_hex_prefix(text) ? read_digits(text + 2, 16, value) : read_digits(text, 10, value);
    if (reading == NO_NUMBER) {
        reading = read_whole_float(text, value);
        spelling->has_floats |= reading == READ;
    }
    if (reading != READ)
        return reading;
    const uint128 half = (uint128)1 << (bits - 1);
    if (*value > (is_negative ? half : half - 1 + half))
        return TOO_LARGE;
    *value = is_negative ? -*value : *value;
    return READ;
}

/* Pairs of hexadecimal digits, as in a digest, a MAC address or a UUID. 0 for anything else. */
static size_t read_bytes(const char *text, uint8_t bytes[static MAX_KEY_BYTES])
{
    const bool is_braced = *text == '{' && g_str_has_suffix(text, "}");
    const char *end = text + strlen(text) - is_braced;
    text += is_braced + (has_hex_prefix(text) || g_str_has_prefix(text, "\\x") ? 2 : 0);
    text += g_str_has_prefix(text, "urn:uuid:") ? strlen("urn:uuid:") : 0;
    size_t count = 0;
    for (; text < end; text += 2) {
        text += count > 0 && (*text == '-' || *text == ':');
        if (count == MAX_KEY_BYTES || !g_ascii_isxdigit(text[0]) || !g_ascii_isxdigit(text[1]))
            return 0;
        bytes[count++] =
            (uint8_t)(g_ascii_xdigit_value(text[0]) << 4 | g_ascii_xdigit_value(text[1]));
    }
    return count;
}

static uint128 big_endian(const uint8_t *bytes, size_t count)
{
    uint128 value = 0;
    for (size_t i = 0; i < count; i++)
        value = value << 8 | bytes[i];
    return value;
}

static bool read_address(const char *text, int family, uint128 *value)
{
    uint8_t bytes[sizeof(struct in6_addr)];
    if (inet_pton(family, text, bytes) != 1)
        return false;
    *value = big_endian(bytes, family == AF_INET ? IPV4_BYTES : sizeof bytes);
    return true;
}

/* An IPv4 address is mapped as a socket of both families maps it. */
static bool read_uuid_or_address(const char *text, struct spelling *spelling, uint128 *value)
{
    uint8_t bytes[MAX_KEY_BYTES];
    if (read_address(text, AF_INET, value)) {
        *value |= (uint128)UINT16_MAX << 32;
        return true;
    }
    /* One UUID in three million has no letter; its neighbours tell it from a decimal number. */
    const bool is_decimal = consists_of(text, DIGITS) && *text != '0' && !spelling->has_bare_hex;
    if (is_decimal || read_bytes(text, bytes) != UUID_BYTES)
        return read_address(text, AF_INET6, value);
    spelling->has_bare_hex |= consists_of(text, HEX_DIGITS);
    *value = big_endian(bytes, UUID_BYTES);
    return true;
}

/* For a cell that is no key of the type that was asked for. */
static const char *what_it_is(const char *text, const char *expected)
{
    uint128 value;
    uint8_t bytes[MAX_KEY_BYTES];
    const size_t count = read_bytes(text, bytes);
    if (read_address(text, AF_INET, &value))
        return "is an IPv4 address; give --key-type=u32";
    if (read_address(text, AF_INET6, &value))
        return "is an IPv6 address; give --key-type=u128";
    if (count == UUID_BYTES)
        return "is a UUID, or as long as one; give --key-type=u128";
    if (count > sizeof(uint64_t) || (count > 0 && strchr(text, ':')))
        return cause("is %zu bytes in hexadecimal; give --key-type=bytes%zu", count, count);
    if (g_ascii_strcasecmp(text, "null") == 0 || g_str_equal(text, "NA") ||
        g_str_equal(text, "\\N"))
        return "stands for a missing value; leave out such rows";
    text += *text == '-';
    if (g_ascii_isdigit(*text) && strpbrk(text, NUMBER_MARKS) &&
        consists_of(text, DIGITS NUMBER_MARKS))
        return "could be several columns, a decimal comma or grouped digits; write one number, "
               "ungrouped, with a point before any fraction";
    return cause("is not %s; correct or take out the line, or for strings add --key-type=text",
                 expected);
}

static const char *why_no_integer(const char *text, enum reading reading, uint32_t bits)
{
    uint128 value;
    if (reading == FRACTION)
        return "could be a fraction or grouped digits; for fractions give --key-type=f64, and "
               "otherwise write it ungrouped";
    if (reading == ROUNDED)
        return "has been rounded, as spreadsheets and doubles do to long numbers; export the "
               "column as whole numbers or as text, or give --key-type=f64";
    if (reading == TOO_LARGE) {
        struct spelling any = {0};
        return cause("does not fit in %u bits; give %s", bits,
                     read_integer(text, 64, &any, &value) == READ
                         ? "it a wider field, as in --key-type=u64"
                     : read_integer(text, 128, &any, &value) == READ ? "--key-type=u128"
                                                                     : "--key-type=text");
    }
    if (consists_of(text, HEX_DIGITS) && strlen(text) <= 2 * sizeof(uint64_t))
        return "looks hexadecimal; write 0x before each key, or add --key-type=text";
    return what_it_is(text, "a decimal or 0x hexadecimal integer");
}

static const char *parse_double(const char *text, void *key)
{
    double value;
    uint128 whole;
    if (!read_double(text, &value))
        return what_it_is(text, "a floating-point number");
    if (errno == ERANGE && (isinf(value) || value == 0))
        return "is beyond the range of a double; add --key-type=text";
    if (read_digits(text + (*text == '-'), 10, &whole) == READ && whole <= UINT64_MAX &&
        (uint128)fabs(value) != whole)
        return "has more digits than a double holds; give --key-type=integer";
    memcpy(key, &value, sizeof value);
    return NULL;
}

static const char *parse_bytes(const char *text, uint32_t size, void *key)
{
    uint8_t bytes[MAX_KEY_BYTES];
    const size_t count = read_bytes(text, bytes);
    if (count == 0)
        return what_it_is(text, "pairs of hexadecimal digits");
    if (count != size)
        return cause(
            "is %zu bytes long, not %u; give --key-type=bytes%zu if all are, and otherwise "
            "--key-type=text",
            count, size, count);
    memcpy(key, bytes, size);
    return NULL;
}

uint32_t key_type_columns(const struct key_type *type)
{
    return type->kind == KIND_FIELDS ? type->field_count : 1;
}

const char *cell_parse(const char *cell, const struct key_type *type, uint32_t column,
                       struct spelling *spelling, void *key)
{
    if (type->kind == KIND_F64)
        return parse_double(cell, key);
    if (type->kind == KIND_BYTES)
        return parse_bytes(cell, type->size, key);
    const uint32_t size = type->kind == KIND_U128 ? type->size : type->fields[column].size;
    uint128 value = 0;
    const bool is_special = size == UUID_BYTES
                                ? read_uuid_or_address(cell, spelling, &value)
                                : size == IPV4_BYTES && read_address(cell, AF_INET, &value);
    const enum reading reading = is_special ? READ : read_integer(cell, 8 * size, spelling, &value);
    if (reading != READ)
        return why_no_integer(cell, reading, 8 * size);
    memcpy((uint8_t *)key + type->fields[column].offset, &value, size);
    return NULL;
}
