/* Fails if a system call or a signal turns out otherwise than it does without a tracer. */
#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdint.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SIZE = 4 << 20, ROUNDS = 12 };
static unsigned char sent[SIZE], received[SIZE];
static volatile sig_atomic_t caught;

static void count_signal(int number)
{
    caught += number == SIGUSR1;
}

static int status_of(pid_t child, int options)
{
    int status;
    assert(waitpid(child, &status, options) == child);
    return status;
}

/* The child's signals are ignored, so they would never wake an untraced parent. */
static void wait_without_interruption(void)
{
    const int events = epoll_create1(0);
    struct epoll_event event;
    const pid_t child = fork();
    for (int i = 0; child == 0 && i < 20; i++) {
        usleep(1000);
        kill(getppid(), SIGWINCH);
    }
    if (child == 0)
        _exit(0);
    for (int i = 0; i < 100; i++)
        assert(epoll_wait(events, &event, 1, 1) == 0);
    sigset_t none;
    sigemptyset(&none);
    for (int i = 0; i < 2000; i++)
        assert(sigtimedwait(&none, NULL, &(struct timespec){0, 1000}) < 0 && errno == EAGAIN);
    assert(status_of(child, 0) == 0);
}

static void send_whole(int channel)
{
    struct iovec pieces[] = {{sent, 1000}, {NULL, 0}, {sent + 1000, SIZE - 1000}};
    for (int i = 0; i < ROUNDS; i++) {
        assert(write(channel, sent, SIZE) == SIZE);
        assert(writev(channel, pieces, 3) == SIZE);
        assert(sendmsg(channel, &(struct msghdr){.msg_iov = pieces, .msg_iovlen = 3}, 0) == SIZE);
    }
}

static void transfer_whole(void)
{
    const int zeros = open("/dev/zero", O_RDONLY);
    for (int i = 0; i < ROUNDS; i++)
        assert(read(zeros, received, SIZE) == SIZE);
    assert(getrandom(sent, SIZE, 0) == SIZE);
    int pair[2];
    assert(socketpair(AF_UNIX, SOCK_STREAM, 0, pair) == 0);
    const pid_t child = fork();
    if (child == 0) {
        send_whole(pair[0]);
        _exit(0);
    }
    close(pair[0]);
    for (int i = 0; i < 3 * ROUNDS; i++) {
        assert(recv(pair[1], received, SIZE, MSG_WAITALL) == SIZE);
        assert(memcmp(sent, received, SIZE) == 0);
    }
    assert(status_of(child, 0) == 0);
}

static void take_signals(void)
{
    signal(SIGUSR1, count_signal);
    signal(SIGTRAP, count_signal);
    for (int i = 0; i < 500; i++)
        raise(SIGUSR1);
    raise(SIGTRAP);
    assert(caught == 500);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = count_signal}, NULL);
    ualarm(5000, 5000);
    assert(epoll_wait(epoll_create1(0), &(struct epoll_event){0}, 1, -1) < 0 && errno == EINTR);
    ualarm(0, 0);
}

static void stop_and_continue(void)
{
    int ends[2];
    char byte;
    assert(pipe2(ends, O_NONBLOCK) == 0);
    const pid_t child = fork();
    if (child == 0) {
        raise(SIGSTOP);
        assert(write(ends[1], "", 1) == 1);
        raise(SIGTERM);
    }
    assert(WIFSTOPPED(status_of(child, WUNTRACED)));
    usleep(20000);
    assert(read(ends[0], &byte, 1) < 0);
    kill(child, SIGCONT);
    assert(WTERMSIG(status_of(child, 0)) == SIGTERM && read(ends[0], &byte, 1) == 1);
}

int main(void)
{
    wait_without_interruption();
    transfer_whole();
    take_signals();
    stop_and_continue();
    for (volatile uint32_t i = 0; i < 100000000; i++)
        ;
    return 0;
}
