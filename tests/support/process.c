#include "tests/support/process.h"

#include <sys/wait.h>

void process_clear(struct process *process)
{
    g_free(process->out);
    g_free(process->err);
}

struct process run_program(const char *const *argv, char **environment)
{
    g_autoptr(GError) error = NULL;
    struct process process;
    int status = 0;
    g_spawn_sync(NULL, (char **)argv, environment, G_SPAWN_SEARCH_PATH, NULL, NULL, &process.out,
                 &process.err, &status, &error);
    assert_no_error(error);
    process.exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    return process;
}

json_t *json_output(struct process process)
{
    ck_assert_msg(process.exit_code == 0, "exit code %d: %.2000s", process.exit_code, process.err);
    json_error_t error;
    json_t *root = json_loads(process.out, 0, &error);
    ck_assert_msg(root, "not JSON: %s", error.text);
    process_clear(&process);
    return root;
}

json_t *json_at(json_t *root, const char *path)
{
    g_auto(GStrv) steps = g_strsplit(path, ".", -1);
    for (char **step = steps; *step; step++)
        root = json_is_array(root) ? json_array_get(root, g_ascii_strtoull(*step, NULL, 10))
                                   : json_object_get(root, *step);
    return root;
}

double number_at(json_t *root, const char *path)
{
    ck_assert_msg(json_is_number(json_at(root, path)), "no number at %s", path);
    return json_number_value(json_at(root, path));
}

const char *text_at(json_t *root, const char *path)
{
    ck_assert_msg(json_is_string(json_at(root, path)), "no text at %s", path);
    return json_string_value(json_at(root, path));
}
