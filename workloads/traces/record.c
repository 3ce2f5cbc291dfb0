/*
 * The job runs on a table that writes each operation down and then hands it to a real table, so
 * the trace is what the engine does and not a second account of it.
 */
#include "workloads/traces/record.h"

#include <dlfcn.h>
#include <errno.h>

#include "jit/hashes/hash.h"
#include "jit/tables/map.h"
#include "jit/tables/table.h"
#include "workloads/error.h"
#include "workloads/include/lab_trace.h"

#define FILE_SYMBOL "lab_trace_file"

enum { MAPS = 2 }; /* the live cells, and the neighbour counts */

/* A table, with what its maps share while one module is generated. */
struct recording_table {
    struct table table;
    uint8_t maps;
    ir_val *file;
    ir_function *fwrite;
};

struct recording {
    const struct job *job;
    const char *library, *path;
    uint64_t max_memory;
};

/* The same bytes as lab_trace_integer writes. */
static void emit_record(const struct recording_table *table, enum lab_trace_operation operation,
                        ir_val *key)
{
    ir_module *ir = ir_module_of(key);
    const uint64_t map = lab_trace_number_(table->maps, false);
    uint8_t head[LAB_TRACE_HEAD_];
    const uint32_t size = (uint32_t)(lab_trace_encode_operation_(head, lab_trace_kind_(operation),
                                                                 &map, sizeof(uint64_t)) -
                                     head);
    ir_val *record = ir_local(ir, "record", ir_array(ir, IR_U8, size + sizeof(uint64_t)));
    for (uint32_t byte = 0; byte < size; byte++)
        ir_set(ir_at(record, byte), head[byte]);
    for (uint32_t byte = 0; byte < sizeof(uint64_t); byte++)
        ir_set(ir_at(record, size + byte), ir_cast(IR_U8, ir_shr(key, 8 * byte)));
    ir_do(ir_call(table->fwrite, ir_address(ir_at(record, 0)), ir_u64(ir, size + sizeof(uint64_t)),
                  ir_u64(ir, 1), table->file));
}

static ir_function *recorded(const struct recording_table *table, const struct map_type *type,
                             ir_function *real, const ir_type *result,
                             enum lab_trace_operation operation)
{
    ir_module *ir = type->generator->ir;
    ir_function *function =
        map_function(type, IR_DIRECT, result, ir_format(ir, "record_%c", operation), NULL);
    IR_BODY (function) {
        const struct map map = map_param(type);
        ir_val *key = ir_param(ir, "key", IR_U64);
        emit_record(table, operation, key);
        ir_return(ir, ir_call(real, map.self, key));
    }
    return function;
}

static void define_recording(struct map_type *type)
{
    ir_module *ir = type->generator->ir;
    struct recording_table *table = (struct recording_table *)type->generator->variant->table;
    g_assert(table->maps < MAPS);
    if (table->maps == 0) {
        const ir_type *any = ir_pointer(ir, IR_VOID);
        table->file = ir_global(ir, FILE_SYMBOL, any);
        table->fwrite = ir_import(ir, "stdio.h", IR_U64, "fwrite", any, IR_U64, IR_U64, any, NULL);
    }
    tables[0]->define(type);
    const ir_type *value = ir_pointer(ir, type->value);
    type->find = recorded(table, type, type->find, value, LAB_TRACE_FIND);
    type->upsert = recorded(table, type, type->upsert, value,
                            type->value_size == MAP_SET ? LAB_TRACE_INSERT : LAB_TRACE_UPDATE);
    type->erase = recorded(table, type, type->erase, IR_BOOL, LAB_TRACE_ERASE);
    table->maps++;
}

static bool fail_to_write(const struct recording *recording, GError **error)
{
    return workload_fail(error, "cannot write the trace %s: %s; set TMPDIR to a folder with room",
                         recording->path, g_strerror(errno));
}

static bool record_in_child(void *context, GError **error)
{
    const struct recording *recording = context;
    struct library library;
    struct lab_trace trace;
    if (!library_open(&library, recording->library, recording->max_memory, error))
        return false;
    if (!lab_trace_open(&trace, recording->path))
        return fail_to_write(recording, error);
    for (uint32_t map = 0; map < MAPS; map++)
        lab_trace_use_(&trace, (uint8_t)map, false);
    *(FILE **)dlsym(library.handle, FILE_SYMBOL) = trace.file;

    struct attempt attempt = {.job = recording->job, .library = &library};
    if (!attempt_start(&attempt, error))
        return false;
    lab_trace_start_timing(&trace);
    return recording->job->workload->run(&attempt, error) &&
           (lab_trace_close(&trace) || fail_to_write(recording, error));
}

bool trace_record(const struct job *job, const struct engine *engine, const char *path,
                  const char *folder, uint64_t max_memory, GError **error)
{
    struct recording_table table = {.table = *tables[0]};
    table.table.define = define_recording;
    /*
     * An engine walks its tables in slot order, which favours the same hash and index in a replay.
     * Nobody would choose this pair, since the index only mixes again what the hash has mixed.
     */
    struct variant variant = variant_default();
    variant.hash = &xxh3_hash;
    variant.index = INDEX_JAVA7;
    variant.table = &table.table;
    variant.settings = SETTINGS(.engine = engine);

    if (!compile_check_tools(folder, error))
        return false;
    struct build build = {.variant = &variant, .program = job_program(job)};
    compile_builds((struct build *[]){&build}, 1, folder, NULL, NULL);
    struct recording recording = {job, build.path, path, max_memory};
    const bool done =
        build.problem
            ? workload_fail(error, "the recorder did not compile: %s", build.problem)
            : child_run(&(struct child){.work = record_in_child, .context = &recording}, error);
    build_clear(&build);
    return done;
}
