#include "lab/programs/project.h"

#include <errno.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lab/console.h"
#include "lab/error.h"
#include "lab/programs/folder.h"

enum { USUAL_TIME_LIMIT = 600 };

const struct flag_group program_flags = {
    "The program",
    .flags =
        (const struct flag[]){
            {"build", "COMMAND",
             "builds it from clean, in a copy of this folder (up to 2 GB); give one for each step",
             NULL},
            {"input", "FILE", "its standard input in every run", NULL},
            {0},
        },
};

/* A file that lab's own input is redirected from serves too, since it can be read again. */
static bool read_input(struct project *project, const struct arguments *arguments, GError **error)
{
    const char *input = arguments_text(arguments, "input", NULL);
    struct stat status;
    if (!input) {
        const bool is_file = fstat(STDIN_FILENO, &status) == 0 && S_ISREG(status.st_mode);
        project->input = is_file ? g_strdup("/proc/self/fd/0") : NULL;
        int waiting = 0;
        if (!is_file && !isatty(STDIN_FILENO) && ioctl(STDIN_FILENO, FIONREAD, &waiting) == 0 &&
            waiting > 0)
            console_say("warning: the program gets no input from lab's pipe, which only one run "
                        "could read; save it as a file, and give that as --input");
        return true;
    }
    project->input = g_canonicalize_filename(input, NULL);
    if (access(input, R_OK) != 0 || stat(input, &status) != 0)
        return lab_fail(error, "--input: cannot read %s: %s", input, g_strerror(errno));
    return S_ISREG(status.st_mode) || g_str_equal(input, "/dev/null") ||
           usage_fail(error,
                      "--input: %s is not a file that every run can read afresh; save it as one",
                      input);
}

bool project_read(struct project *project, const struct arguments *arguments,
                  const struct method *method, struct workspace *workspace, GError **error)
{
    *project = (struct project){
        .workspace = workspace,
        .steps = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev),
        .folder = getcwd(NULL, 0),
        .time_limit = method->max_time > 0 ? method->max_time : USUAL_TIME_LIMIT,
    };
    if (!project->folder)
        return lab_fail(error, "cannot find the current folder: %s", g_strerror(errno));
    if (strpbrk(workspace->scratch, " :")) /* PATH and LD_PRELOAD have no way to quote them */
        return lab_fail(error,
                        "the temporary folder %s has a space or a colon in its path; set TMPDIR "
                        "to one that has not",
                        workspace->scratch);
    g_autofree char *name = g_path_get_basename(project->folder);
    project->place = g_build_filename(workspace->scratch, "in", name, NULL);
    for (const char *const *step = arguments_all(arguments, "build"); *step; step++) {
        char **words = command_words(*step, error);
        if (!words)
            return false;
        g_ptr_array_add(project->steps, words);
    }
    return read_input(project, arguments, error);
}

void project_clear(struct project *project)
{
    g_clear_pointer(&project->steps, g_ptr_array_unref);
    g_free(project->folder);
    g_free(project->place);
    g_free(project->input);
}

char *project_path_in_copy(const struct project *project, const char *word)
{
    g_autofree char *outside =
        g_str_has_prefix(word, "../") && g_file_test(word, G_FILE_TEST_EXISTS)
            ? g_canonicalize_filename(word, project->folder)
            : g_strdup(word);
    g_autofree char *as_typed = g_get_current_dir(); /* which may go through a link */
    g_autofree char *real = paths_moved(outside, as_typed, project->folder);
    return paths_moved(real, project->folder, project->place);
}

bool project_run(const struct project *project, const char *copy, struct launch *launch,
                 GError **error)
{
    struct launch there = *launch;
    there.input = project->input;
    g_auto(GStrv) argv = there.argv = g_strdupv(launch->argv);
    g_auto(GStrv) environment = there.environment = g_strdupv(launch->environment);
    if (copy) {
        for (char **word = argv; *word; word++) {
            g_autofree char *typed = *word;
            *word = project_path_in_copy(project, typed);
        }
        there.environment = environment =
            g_environ_setenv(environment, "PWD", project->place, true);
        there.folder = project->place;
        if (rename(copy, project->place) != 0)
            return lab_fail(error, "could not run in %s: %s", project->place, g_strerror(errno));
    }
    const bool succeeded = launch_run(&there, error);
    if (copy)
        rename(project->place, copy);
    launch->timing = there.timing;
    launch->digest = there.digest;
    return succeeded;
}
