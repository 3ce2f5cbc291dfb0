/* Runs lab, or any other program, as a user would. */
#pragma once

#include <jansson.h>

#include "tests/support/support.h"

struct process {
    int exit_code; /* 128 plus the signal, if one killed it */
    char *out, *err;
};

void process_clear(struct process *process);
typedef struct process Process;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Process, process_clear)

/* `environment` is NULL to inherit ours. */
struct process run_program(const char *const *argv, char **environment);
#define run_lab(...) run_program((const char *const[]){LAB_BINARY, __VA_ARGS__, NULL}, NULL)

/* Demands exit code 0, and parses standard output. */
json_t *json_output(struct process process);
#define lab_json(...) json_output(run_lab(__VA_ARGS__, "--format=json"))

/* Follows a path such as "results.1.ratio.estimate". The last two demand that it is there. */
json_t *json_at(json_t *root, const char *path);
double number_at(json_t *root, const char *path);
const char *text_at(json_t *root, const char *path);
