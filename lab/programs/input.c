#include "lab/programs/input.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lab/error.h"
#include "lab/files/folder.h"

enum { LONGEST_SILENCE_MS = 1500, PIECE_BYTES = 1 << 16 };

#define SAVE_IT "save it as a file, and give that as --input"

/* Whether there are bytes to read, or the end. */
static bool has_news(int pipe, int64_t wait_ms)
{
    return poll(&(struct pollfd){pipe, POLLIN}, 1, (int)CLAMP(wait_ms, 0, INT_MAX)) > 0;
}

static bool pour(int pipe, int file, double time_limit, GError **error)
{
    const int64_t deadline = g_get_monotonic_time() + (int64_t)(time_limit * G_USEC_PER_SEC);
    for (int64_t bytes = 0; bytes <= MAX_FOLDER_GB * INT64_C(1000000000);) {
        if (!has_news(pipe, (deadline - g_get_monotonic_time()) / 1000))
            return lab_fail(error, "the pipe on standard input has not ended after %g s; " SAVE_IT,
                            time_limit);
        char piece[PIECE_BYTES];
        const ssize_t count = read(pipe, piece, sizeof piece);
        if (count == 0)
            return true;
        if (count < 0 || write(file, piece, (size_t)count) != count)
            return lab_fail(error, "cannot keep standard input for every run: %s; " SAVE_IT,
                            g_strerror(count < 0 ? errno : ENOSPC));
        bytes += count;
    }
    return lab_fail(error, "the pipe on standard input has more than %d GB; " SAVE_IT,
                    MAX_FOLDER_GB);
}

static bool save_pipe(struct input *input, int pipe, struct workspace *workspace, double time_limit,
                      GError **error)
{
    progress_show(&workspace->progress, "reading the program's input");
    input->file = g_build_filename(workspace->scratch, "input", NULL);
    const int file = open(input->file, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    if (file < 0)
        return lab_fail(error, "cannot make %s: %s", input->file, g_strerror(errno));
    const bool is_saved = pour(pipe, file, time_limit, error);
    close(file);
    return is_saved;
}

static bool is_pipe(const struct stat *status)
{
    return S_ISFIFO(status->st_mode) || S_ISSOCK(status->st_mode);
}

static bool take_own(struct input *input, struct workspace *workspace, double time_limit,
                     GError **error)
{
    struct stat status;
    if (fstat(STDIN_FILENO, &status) != 0)
        return true;
    if (is_pipe(&status) && has_news(STDIN_FILENO, LONGEST_SILENCE_MS))
        return save_pipe(input, STDIN_FILENO, workspace, time_limit, error);
    input->is_silent_pipe = is_pipe(&status);
    input->file = S_ISREG(status.st_mode) ? g_strdup("/proc/self/fd/0") : NULL;
    return true;
}

bool input_find(struct input *input, const char *named, struct workspace *workspace,
                double time_limit, GError **error)
{
    *input = (struct input){0};
    if (!named)
        return take_own(input, workspace, time_limit, error);
    struct stat status;
    if (access(named, R_OK) != 0 || stat(named, &status) != 0)
        return lab_fail(error, "--input: cannot read %s: %s", named, g_strerror(errno));
    if (S_ISFIFO(status.st_mode)) {
        const int pipe = open(named, O_RDONLY | O_CLOEXEC);
        const bool is_saved = save_pipe(input, pipe, workspace, time_limit, error);
        close(pipe);
        return is_saved;
    }
    input->file = g_canonicalize_filename(named, NULL);
    return S_ISREG(status.st_mode) || g_str_equal(named, "/dev/null") ||
           usage_fail(error,
                      "--input: %s is not a file that every run can read afresh; save it as one",
                      named);
}

/* A program that reads the silent pipe waits for it, and so never runs on an empty input. */
int input_open(const struct input *input)
{
    if (input && input->is_silent_pipe)
        return fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    return open(input && input->file ? input->file : "/dev/null", O_RDONLY | O_CLOEXEC);
}

bool input_check(const struct input *input, GError **error)
{
    return !input->is_silent_pipe || !has_news(STDIN_FILENO, 0) ||
           lab_fail(error, "has a pipe on standard input that began too late to be kept for every "
                           "run; " SAVE_IT ", or give --input=/dev/null");
}
