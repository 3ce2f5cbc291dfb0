/*
 * Runs functions in forked children, so that a crash, a hang or an exit costs only that child.
 * The caller must have one thread, and no other children but servers. A child dies with its parent.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

enum child_end { CHILD_SUCCEEDED, CHILD_FAILED, CHILD_KILLED, CHILD_TIMED_OUT };

struct child {
    /* Runs in the child. It answers through memory from child_shared_new. */
    bool (*work)(void *context, GError **error);
    void *context;
    double time_limit; /* in seconds; 0 for none */

    enum child_end end;
    char *message; /* why it did not succeed, after whatever it printed; the caller frees it */
    double cpu_ns; /* with that of its own children */
};

typedef void child_progress(void *context, size_t done, size_t total);

/* Runs them all, `at_once` at a time. `progress` may be NULL. */
void children_run(struct child *children, size_t count, uint32_t at_once, child_progress *progress,
                  void *context);
/* Runs one, and turns any end but success into an error. */
bool child_run(struct child *child, GError **error);

/* A child that lives on, and does its work once for each request, while the caller goes on. */
struct server {
    struct child child; /* needs only `work` and `context` */
    pid_t pid;          /* 0 unless it has been started */
    int output, socket;
};

bool server_start(struct server *server, GError **error);
void server_request(const struct server *server);
/* Waits for the work that was requested. A server that fails has ended. */
bool server_await(struct server *server, GError **error);
/* Ends it, whatever it is doing. */
void server_stop(struct server *server);

/* In a child: replaces its time limit, counting from now. */
void child_limit_time(double seconds);

/* Zeroed memory that parent and children all see. */
void *child_shared_new(size_t bytes);
void child_shared_free(void *memory, size_t bytes);
