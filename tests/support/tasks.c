#include "tasks.h"

#include <errno.h>
#include <sys/resource.h>
#include <sys/socket.h>

static pthread_barrier_t barrier;

pthread_t start_thread(void *(*body)(void *), void *argument)
{
    pthread_t thread;
    assert_ok(pthread_create(&thread, NULL, body, argument));
    return thread;
}

void *join(pthread_t thread)
{
    void *result;
    assert_ok(pthread_join(thread, &result));
    return result;
}

void run_threads(int count, void *(*body)(void *))
{
    pthread_t threads[count];
    assert_ok(pthread_barrier_init(&barrier, NULL, count));
    for (int i = 0; i < count; i++)
        threads[i] = spawn(body, i + 1);
    for (int i = 0; i < count; i++)
        join(threads[i]);
    pthread_barrier_destroy(&barrier);
}

void meet(void)
{
    pthread_barrier_wait(&barrier);
}

static int wait_status_of(pid_t child)
{
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    return status;
}

void assert_child_succeeds(pid_t child)
{
    assert_int_equal(wait_status_of(child), 0);
}

void in_child(void (*body)(int argument), int argument)
{
    pid_t child = fork();
    if (child == 0) {
        body(argument);
        _exit(0);
    }
    assert_child_succeeds(child);
}

pid_t fork_waiting(int *gate, void (*body)(void))
{
    int ends[2];
    char byte = 0;
    assert_ok(socketpair(AF_UNIX, SOCK_STREAM, 0, ends));
    pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        close(ends[1]);
        if (write(ends[0], &byte, 1) == 1 && read(ends[0], &byte, 1) == 0)
            body();
        _exit(1);
    }
    close(ends[0]);
    /* Until then it is busy: a sanitizer starts a thread of its own in a child. */
    assert_int_equal(TEMP_FAILURE_RETRY(read(ends[1], &byte, 1)), 1);
    *gate = ends[1];
    return child;
}

int run_apart(void (*body)(void *), void *argument, char *output, size_t size)
{
    FILE *log = tmpfile();
    assert_non_null(log);
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        dup2(fileno(log), STDOUT_FILENO);
        dup2(fileno(log), STDERR_FILENO);
        body(argument);
        fflush(NULL);
        _exit(0);
    }
    int status = wait_status_of(child);
    rewind(log);
    output[fread(output, 1, size - 1, log)] = '\0';
    fclose(log);
    return status;
}
