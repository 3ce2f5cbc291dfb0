/* The bytes of a trace file, and what to say where they stop being sound. */
#include <errno.h>
#include <inttypes.h>

#include "workloads/error.h"
#include "workloads/include/lab_trace.h"
#include "workloads/traces/decoder.h"

enum { BUFFER_BYTES = 2 * LAB_TRACE_MAX_TEXT, READ_AHEAD = 1 << 16 };

static bool fail_here(const struct decoder *decoder, const char *what, const char *why,
                      GError **error)
{
    const uint64_t read = decoder->operations;
    g_autofree char *remedy =
        decoder->has_usable_part
            ? g_strdup_printf(", or give --first=%" PRIu64 " to use those", read)
            : g_strdup("");
    return workload_fail(
        error, "%s %s byte %" PRIu64 ", after %" PRIu64 " operation%s: %s; record it again%s",
        decoder->name, what, decoder->record_offset, read, read == 1 ? "" : "s", why, remedy);
}

bool decoder_fail_damaged(const struct decoder *decoder, const char *why, GError **error)
{
    return fail_here(decoder, "is damaged at", why, error);
}

bool decoder_fail_empty(const struct decoder *decoder, GError **error)
{
    return workload_fail(error,
                         "%s has no operations; call lab_trace_integer or lab_trace_text beside "
                         "each use of the map",
                         decoder->name);
}

static bool fail_short(const struct decoder *decoder, GError **error)
{
    int code;
    gzerror(decoder->file, &code);
    if (code == Z_ERRNO)
        return workload_fail(error, "cannot read %s: %s", decoder->name, g_strerror(errno));
    if (code != Z_OK && code != Z_BUF_ERROR)
        return fail_here(decoder, "is damaged near", "its gzip data is corrupt", error);
    const bool in_record = decoder->buffer_offset + decoder->filled > decoder->record_offset;
    return fail_here(decoder, in_record ? "is truncated in the record at" : "is truncated at",
                     "it has no end mark, so its program stopped before lab_trace_close or the "
                     "file was cut short",
                     error);
}

static bool refill(struct decoder *decoder, size_t size)
{
    if (!decoder->buffer)
        decoder->buffer = g_malloc(BUFFER_BYTES);
    decoder->filled -= decoder->at;
    memmove(decoder->buffer, decoder->buffer + decoder->at, decoder->filled);
    decoder->buffer_offset += decoder->at;
    decoder->at = 0;
    const int got =
        gzread(decoder->file, decoder->buffer + decoder->filled, (unsigned)MAX(size, READ_AHEAD));
    decoder->filled += (size_t)MAX(got, 0);
    return decoder->filled >= size;
}

bool decoder_take(struct decoder *decoder, size_t size, const uint8_t **bytes, GError **error)
{
    if (decoder->filled - decoder->at < size && !refill(decoder, size))
        return fail_short(decoder, error);
    *bytes = decoder->buffer + decoder->at;
    decoder->at += size;
    return true;
}

bool decoder_take_number(struct decoder *decoder, uint64_t *number, GError **error)
{
    *number = 0;
    for (uint32_t shift = 0; shift < 64; shift += 7) {
        const uint8_t *byte = NULL;
        if (!decoder_take(decoder, 1, &byte, error))
            return false;
        *number |= (uint64_t)(*byte & 0x7f) << shift;
        if (*byte < 0x80)
            return true;
    }
    return decoder_fail_damaged(decoder, "a number has more than 64 bits", error);
}

bool decoder_take_header(struct decoder *decoder, GError **error)
{
    const size_t magic = strlen(LAB_TRACE_MAGIC), size = magic + sizeof decoder->version;
    const bool whole = refill(decoder, size);
    if (memcmp(decoder->buffer, LAB_TRACE_MAGIC, MIN(decoder->filled, magic)) != 0)
        return workload_fail(error,
                             "%s is not a trace, or was changed by being copied as text; make one "
                             "with `lab record`, and give a list of keys as --keys",
                             decoder->name);
    if (!whole)
        return fail_short(decoder, error);
    memcpy(&decoder->version, decoder->buffer + magic, sizeof decoder->version);
    decoder->version = GUINT32_FROM_LE(decoder->version);
    decoder->at = size;
    return decoder->version == 1 || decoder->version == LAB_TRACE_VERSION ||
           workload_fail(
               error,
               "%s is a trace of version %u, and this lab reads versions 1 and 2; use a newer lab",
               decoder->name, decoder->version);
}

/* Reading on to the end of the file also makes zlib check a gzip file's CRC. */
bool decoder_take_end(struct decoder *decoder, GError **error)
{
    int code;
    decoder->record_offset = decoder->buffer_offset + decoder->at;
    if (refill(decoder, 1))
        return decoder_fail_damaged(
            decoder, "more follows its end mark, as when two processes share the file", error);
    gzerror(decoder->file, &code);
    return code == Z_OK || fail_here(decoder, "is damaged near", "its gzip data is corrupt", error);
}
