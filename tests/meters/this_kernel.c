/* net and io on the kernel that runs the test. */
#include "support/sets.h"
#include "support/tasks.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <sched.h>
#include <sys/socket.h>

enum { BYTES = 1000, PACKETS = 50, IP_AND_UDP = 28, ETHERNET = 14 };

static const char payload[BYTES];

static void need(const char *event)
{
    skip_if_emulated("answers for /proc itself");
    if (PAPI_query_named_event(event) != PAPI_OK) {
        print_message("SKIPPED: this kernel does not give %s\n", event);
        skip();
    }
}

/* Other programs may use the interface too, so the least of several tries is ours alone. */
static void loopback_counts_a_short_transfer_at_once(void **state)
{
    need("net:::lo:tx:bytes");
    int fd = socket(AF_INET, SOCK_DGRAM, 0);
    struct sockaddr_in self = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    assert_ok(bind(fd, (struct sockaddr *)&self, sizeof self));
    assert_ok(getsockname(fd, (struct sockaddr *)&self, &(socklen_t){sizeof self}));
    assert_ok(connect(fd, (struct sockaddr *)&self, sizeof self));
    int set = set_named("net:::lo:tx:bytes", "net:::lo:rx:packet");
    long long counted[2] = {0, 0};
    for (int tries = 0; tries < 1000 && counted[1] != PACKETS; tries++) {
        assert_ok(PAPI_start(set));
        for (int i = 0; i < PACKETS; i++) {
            assert_int_equal(send(fd, payload, BYTES, 0), BYTES);
            assert_int_equal(recv(fd, (char[BYTES]){0}, BYTES, 0), BYTES);
        }
        assert_ok(PAPI_stop(set, counted));
    }
    close(fd);
    assert_int_equal(counted[1], PACKETS);
    assert_in_range(counted[0], PACKETS * (BYTES + IP_AND_UDP),
                    PACKETS * (BYTES + IP_AND_UDP + ETHERNET));
}

static void write_payload(void)
{
    int fd = open("/dev/null", O_WRONLY);
    REQUIRE(write(fd, payload, BYTES) == BYTES);
    close(fd);
}

static void io_is_a_level_that_a_write_raises(void **state)
{
    need("io:::wchar");
    write_payload();
    int set = running_set_named("io:::wchar", "io:::syscw");
    struct set_reading before = read_set(set);
    assert_true(before.raw[0] >= BYTES);
    write_payload();
    assert_ok(PAPI_reset(set));
    assert_stops(set, before.raw[0] + BYTES, before.raw[1] + 1);
}

static void write_and_end(void)
{
    write_payload();
    _exit(0);
}

static void an_attached_set_has_the_other_processs_io(void **state)
{
    need("io:::wchar");
    int gate, set = set_named("io:::wchar");
    pid_t child = fork_waiting(&gate, write_and_end);
    assert_ok(PAPI_attach(set, (unsigned long)child));
    assert_ok(PAPI_start(set));
    long long before = read_one(set);
    write_payload();
    write_payload();
    close(gate);
    assert_ok(waitid(P_PID, (id_t)child, &(siginfo_t){0}, WEXITED | WNOWAIT));
    assert_stops(set, before + BYTES);
    assert_child_succeeds(child);
}

static void closed_descriptors_are_noticed(void **state)
{
    need("net:::lo:tx:bytes");
    int set = running_set_named("net:::lo:tx:bytes");
    for (int fd = 48; fd < 1024; fd++)
        close(fd);
    assert_refused(PAPI_stop(set, &(long long){0}), PAPI_ESYS, "/proc/net/dev");
    assert_ok(PAPI_start(set));
    assert_ok(PAPI_stop(set, NULL));
    for (int fd = 48; fd < 1024; fd++)
        close(fd);
    assert_refused(PAPI_start(set), PAPI_ESYS, "has closed a descriptor");
    assert_ok(PAPI_start(set));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        library_test(loopback_counts_a_short_transfer_at_once),
        library_test(io_is_a_level_that_a_write_raises),
        library_test(an_attached_set_has_the_other_processs_io),
        library_test(closed_descriptors_are_noticed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
