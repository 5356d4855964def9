#include "test.h"

#include <linux/perf_event.h>
#include <papillon.h>
#include <sys/syscall.h>
#include <unistd.h>

#pragma weak papillon_last_error

const char *last_error(void)
{
    return papillon_last_error ? papillon_last_error() : "";
}

void compare_values_at(const long long *values, const long long *expected, size_t count,
                       const char *file, int line)
{
    for (size_t i = 0; i < count; i++)
        if (values[i] != expected[i])
            fail_msg("%s:%d: value %zu is %lld, not %lld", file, line, i, values[i], expected[i]);
}

void end_as_untrue(const char *condition, const char *file, int line)
{
    fprintf(stderr, "%s:%d: not true: %s (%s)\n", file, line, condition, last_error());
    _exit(1);
}

size_t occurrences(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

uint64_t next_random(uint64_t *state)
{
    uint64_t n = *state += 0x9e3779b97f4a7c15U;
    n = (n ^ (n >> 30)) * 0xbf58476d1ce4e5b9U;
    n = (n ^ (n >> 27)) * 0x94d049bb133111ebU;
    return n ^ (n >> 31);
}

void skip_program(const char *reason)
{
    printf("SKIPPED: %s\n", reason);
    exit(77);
}

void skip_without_perf(void)
{
    struct perf_event_attr probe = {
        .type = PERF_TYPE_SOFTWARE, .size = sizeof probe, .exclude_kernel = 1};
    int fd = (int)syscall(SYS_perf_event_open, &probe, 0, -1, -1, 0);
    if (fd < 0)
        skip_program("perf_event_open is forbidden or absent here");
    close(fd);
}

void skip_if_emulated(const char *lack)
{
    if (getenv("PAPILLON_TEST_EMULATED")) {
        print_message("SKIPPED: qemu-user %s\n", lack);
        skip();
    }
}
