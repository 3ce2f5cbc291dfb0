#include "lab/programs/program.h"

#include "lab/error.h"
#include "lab/files/folder.h"
#include "lab/files/signals.h"
#include "lab/programs/command_line.h"
#include "reports/findings/programs.h"

struct user_program program_of(struct project *project, char *const *argv, const struct copy *copy)
{
    return (struct user_program){
        project, argv, copy, project->time_limit,
        "run it without lab, and give it arguments and an --input with which it succeeds"};
}

void program_clear(struct user_program *program)
{
    g_clear_pointer(&program->bystander, g_free);
}

/* ---- Whether it is the program that was built ---- */

/* Shells, interpreters and tools are installed, and are the same on both sides by right. */
static bool is_installed(const char *path)
{
    g_autofree char *name = g_path_get_basename(path), *found = g_find_program_in_path(name);
    g_autofree char *real = found ? realpath(found, NULL) : NULL;
    return g_strcmp0(real, path) == 0 ||
           g_regex_match_simple("^/(usr|s?bin|lib\\w*|opt|nix|snap)/|/\\.", path, G_REGEX_RAW, 0);
}

static void note_use(struct user_program *program, const struct guard *guard)
{
    const struct project *project = program->project;
    g_autofree char *top = project_twin(project, project->confinement.original);
    g_autoptr(GPtrArray) read = listing_names(guard->read);
    g_autofree char *bystander = NULL;
    EACH (const char, path, read) {
        if (!path_is_within(path, project->place))
            continue;
        program->uses_build |=
            g_hash_table_contains(program->copy->made, path + strlen(project->place)) ||
            (path_is_within(path, top) &&
             g_hash_table_contains(project->differing, path + strlen(top)));
        if (!bystander && file_is_compiled(path) && g_file_test(path, G_FILE_TEST_IS_EXECUTABLE))
            bystander = project_moved_back(project, path);
    }
    EACH (const char, path, guard->programs)
        if (!bystander && !is_installed(path))
            bystander = g_strdup(path);
    if (!guard->has_answered) { /* all that is known is its name */
        g_autofree char *path = strchr(*program->argv, '/') ? realpath(*program->argv, NULL) : NULL;
        program->uses_build =
            !path || path_is_within(path, project->confinement.original) || is_installed(path);
        bystander = g_steal_pointer(&path);
    }
    program->bystander = program->uses_build ? NULL : g_steal_pointer(&bystander);
}

bool program_check_uses_build(const struct user_program *program, GError **error)
{
    const struct project *project = program->project;
    const char *bystander = program->bystander;
    if (!program->copy || program->uses_build ||
        (!program->copy->has_compiled && !(bystander && project->base.id)))
        return true;
    if (bystander && !path_is_within(bystander, project->confinement.original))
        return lab_fail(error,
                        "the program %s is outside the copy that is built, so no build reaches it; "
                        "build it inside the project, or run lab from a folder higher up that "
                        "holds both",
                        bystander);
    g_autofree char *command = command_text(program->argv);
    return lab_fail(error,
                    "`%s` uses nothing that the build makes, so no change could show in it; check "
                    "that --build makes %s, and write ./ before a program of this folder",
                    command, bystander ? bystander : "the program");
}

/* ---- The files that a run wrote ---- */

/* As the user would name it: from the current folder, where it is in there. */
static char *name_for(const struct project *project, const char *path)
{
    g_autofree char *own = project_moved_back(project, path),
                    *temporary = g_build_filename(project->place, "tmp", NULL);
    if (path_is_within(path, temporary))
        return g_strconcat("$TMPDIR", path + strlen(temporary), NULL);
    return g_strdup(project_name_of(project, own));
}

static bool is_no_output(const char *path, void *context)
{
    const struct project *project = context;
    return g_str_has_suffix(path, "/.git") || g_str_has_suffix(path, "/__pycache__") ||
           (path_is_within(path, project->place) &&
            g_str_equal(path + strlen(project->place), "/cache"));
}

/* A listing of each folder in which a run may write, by its path. */
static GHashTable *list_writable(const struct project *project, const struct guard *guard)
{
    GHashTable *listings =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_hash_table_unref);
    g_autoptr(GPtrArray) folders = g_ptr_array_new();
    g_ptr_array_add(folders, project->place);
    g_ptr_array_extend(folders, project->confinement.outside, NULL, NULL);
    if (guard)
        g_ptr_array_extend(folders, guard->temporary, NULL, NULL);
    EACH (const char, folder, folders)
        g_hash_table_insert(
            listings, g_strdup(folder),
            folder_list_without(folder, (struct omission){is_no_output, (void *)project}));
    return listings;
}

static bool add_files(struct transcript *transcript, const struct project *project,
                      GHashTable *before, GHashTable *after, GError **error)
{
    g_autoptr(GPtrArray) folders = listing_names(after);
    g_autoptr(GHashTable) nothing = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (const char, folder, folders) {
        GHashTable *earlier = g_hash_table_lookup(before, folder);
        g_autoptr(GPtrArray) changes =
            listing_changes(earlier ? earlier : nothing, g_hash_table_lookup(after, folder));
        EACH (const char, change, changes) {
            g_autofree char *path = g_strconcat(folder, change, NULL),
                            *name = name_for(project, path);
            if (!transcript_add_file(transcript, name, path, error))
                return false;
        }
    }
    return true;
}

/* ---- Running ---- */

static bool launch_as(const struct user_program *program, struct launch *launch, GError **error)
{
    return program->copy ? project_launch(program->project, launch, STRICT, error)
                         : launch_run(launch, error);
}

static bool prepare(const struct user_program *program, char **environment, struct guard *guard,
                    GError **error)
{
    EACH (void, words, program->project->preparations) {
        struct launch launch = {words, environment, .time_limit = program->project->time_limit,
                                .output = OUTPUT_KEPT, .guard = guard};
        g_autoptr(GError) problem = NULL;
        if (!launch_as(program, &launch, &problem)) {
            g_autofree char *text = command_text(words);
            return lab_fail(error, "--prepare: `%s` %s", text, problem->message);
        }
    }
    if (guard) { /* what follows is the program's own */
        g_hash_table_remove_all(guard->read);
        g_ptr_array_set_size(guard->programs, 0);
    }
    return true;
}

static bool run_prepared(struct user_program *program, struct launch *launch,
                         struct transcript *transcript, GError **error)
{
    const struct project *project = program->project;
    const bool has_files = transcript && program->copy;
    g_autoptr(GHashTable) before = has_files ? list_writable(project, launch->guard) : NULL;
    if (transcript) {
        launch->saved[STREAM_OUTPUT] = transcript_add(transcript, PART_OUTPUT);
        launch->saved[STREAM_ERRORS] = transcript_add(transcript, PART_ERRORS);
    }
    if (!launch_as(program, launch, error) || !input_check(&project->input, error)) {
        g_prefix_error(error, "the program ");
        return false;
    }
    if (transcript)
        transcript->seconds = MAX(launch->timing.cpu_ns, launch->timing.wall_ns) / 1e9;
    if (launch->guard && !program->has_run)
        note_use(program, launch->guard);
    g_autoptr(GHashTable) after = has_files ? list_writable(project, launch->guard) : NULL;
    return !has_files || add_files(transcript, project, before, after, error);
}

static bool prepare_and_run(struct user_program *program, const char *const *settings,
                            struct launch *launch, struct guard *guard,
                            struct transcript *transcript, GError **error)
{
    const struct project *project = program->project;
    g_auto(GStrv) environment = program->copy ? project_environment(project) : g_get_environ();
    if (!prepare(program, environment, guard, error))
        return false;
    environment = environment_with(environment, settings);
    struct launch whole = {
        (char **)program->argv,     environment,
        .input = &project->input,   .time_limit = program->time_limit,
        .output = launch->output,   .guard = guard,
        .remedy = program->remedy,  .watch = launch->watch,
        .watcher = launch->watcher,
    };
    const bool ran = run_prepared(program, &whole, transcript, error);
    launch->timing = whole.timing;
    return ran;
}

/* A guard slows each call that has a path, so later runs have one only if they cannot do without.
 */
static bool run_in_copy(struct user_program *program, const char *const *settings,
                        struct launch *launch, struct transcript *transcript, GError **error)
{
    struct project *project = program->project;
    if (!copy_take_turn(program->copy, error))
        return false;
    g_autoptr(Guard) guard =
        !program->has_run || program->needs_guard ? guard_new(&project->confinement) : NULL;
    const bool ran = prepare_and_run(program, settings, launch, guard, transcript, error);
    if (guard) {
        program->needs_guard |= guard->is_needed;
        project->has_run_outside |= guard->has_answered ? guard->has_written_outside
                                                        : project->confinement.outside->len > 0;
    }
    program->has_run = true;
    return copy_end_turn(program->copy, ran ? error : NULL) && ran;
}

bool program_run(struct user_program *program, const char *const *settings, struct launch *launch,
                 struct transcript *transcript, GError **error)
{
    if (!program->copy)
        return prepare_and_run(program, settings, launch, NULL, transcript, error);
    const sigset_t before = signals_hold(); /* until the guard's temporary files are gone */
    const bool ran = run_in_copy(program, settings, launch, transcript, error);
    signals_release(&before);
    return ran;
}

bool program_write_last(const struct user_program *baseline, const struct change *change,
                        GError **error)
{
    struct project *project = baseline->project;
    const bool is_built_again = baseline->copy
                                    ? project->has_built_outside && project->builds > 1
                                    : project->has_built_outside || project->has_run_outside;
    g_autoptr(Copy) copy =
        is_built_again ? project_build(project, change, baseline->argv + 1, error) : NULL;
    if (is_built_again && !copy)
        return false;
    g_auto(UserProgram) last = program_of(project, baseline->argv, copy ? copy : baseline->copy);
    return !project->has_run_outside || program_run(&last, NULL, &(struct launch){0}, NULL, error);
}
