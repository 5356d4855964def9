/* A read of four sensors against a copy of both buffers in 4 KiB reads, on an image in tmpfs. */
#include "bench.h"
#include "occ_blockgen/blockgen.h"

#include <fcntl.h>
#include <papi.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PING_AT = 0xDC00, PONG_AT = 0x18C00, BUFFER_BYTES = 0xA000, PAGE_BYTES = 4096 };
enum { SENSORS = 4, STEP_NS = 8015313 };

static const char *const folders[] = {"sys", "sys/firmware", "sys/firmware/opal",
                                      "sys/firmware/opal/exports"};
static const char image_path[] = "sys/firmware/opal/exports/occ_inband_sensors";
static char root[] = "/dev/shm/papillon-XXXXXX";

static struct ppl_blockgen node;
static int image;
static long long values[SENSORS];

static const struct choice {
    const char *name, *sensors[SENSORS];
} choices[] = {
    {"neighbours", {"PWRSYS", "PWRPROC", "PWRMEM", "PWRGPU"}},
    {"far apart", {"PWRSYS", "VOLTVDD", "TEMPNEST", "FREQA"}},
};

static void save_block(void)
{
    BENCH_CHECK(pwrite(image, node.image, ppl_blockgen_size(&node), 0) > 0);
}

static void run_until_valid(int buffers)
{
    while (node.image[PING_AT] + node.image[PONG_AT] != buffers)
        ppl_blockgen_run(&node, STEP_NS);
    save_block();
}

/* The 84 KiB from the start of ping to the end of pong, which is what PAPI copies. */
static void copy_buffers(void)
{
    static char copy[PONG_AT + BUFFER_BYTES - PING_AT];
    for (off_t done = 0; done < (off_t)sizeof copy; done += PAGE_BYTES)
        BENCH_CHECK(pread(image, copy + done, PAGE_BYTES, PING_AT + done) == PAGE_BYTES);
}

BENCH_LOOP(read_set, BENCH_CHECK(PAPI_read(*(int *)state, values) == PAPI_OK))
BENCH_LOOP(copy_both, copy_buffers())

/* An update comes before each operation, so that each read has new records to check. */
static uint64_t after_updates(bench_fn side, void *state, long times)
{
    uint64_t total = 0;
    for (long i = 0; i < times; i++) {
        ppl_blockgen_run(&node, 5 * (uint64_t)STEP_NS);
        save_block();
        total += side(state, 1);
    }
    return total;
}

static uint64_t read_updated_set(void *state, long times)
{
    return after_updates(read_set, state, times);
}

static uint64_t copy_both_updated(void *state, long times)
{
    return after_updates(copy_both, state, times);
}

static void compare(const struct choice *choice, int valid_buffers, bool is_updated)
{
    char name[PAPI_MAX_STR_LEN];
    int set = PAPI_NULL;
    run_until_valid(valid_buffers);
    BENCH_CHECK(PAPI_create_eventset(&set) == PAPI_OK);
    for (int i = 0; i < SENSORS; i++) {
        snprintf(name, sizeof name, "sensors_ppc:::%s:occ=0", choice->sensors[i]);
        BENCH_CHECK(PAPI_add_named_event(set, name) == PAPI_OK);
    }
    BENCH_CHECK(PAPI_start(set) == PAPI_OK);
    snprintf(name, sizeof name, "%s, %s valid%s", choice->name, valid_buffers == 1 ? "one" : "both",
             is_updated ? ", new" : "");
    bench_compare(&(struct bench_case){name, is_updated ? read_updated_set : read_set, "copy both",
                                       is_updated ? copy_both_updated : copy_both,
                                       is_updated ? 5 : 20},
                  &set);
    BENCH_CHECK(PAPI_stop(set, values) == PAPI_OK);
    BENCH_CHECK(values[0] == ppl_blockgen_occ_find(node.occs, "PWRSYS")->published.sample);
}

static void remove_tree(void)
{
    unlink(image_path);
    for (size_t i = PPL_COUNT_OF(folders); i > 0; i--)
        rmdir(folders[i - 1]);
    rmdir(root);
}

int main(int argc, char **argv)
{
    if (!mkdtemp(root) || chdir(root) != 0)
        bench_skip("it needs a tmpfs at /dev/shm");
    atexit(remove_tree);
    for (size_t i = 0; i < PPL_COUNT_OF(folders); i++)
        BENCH_CHECK(mkdir(folders[i], S_IRWXU) == 0);
    image = open(image_path, O_RDWR | O_CREAT, S_IRUSR | S_IWUSR);
    struct ppl_blockgen_setup setup = ppl_blockgen_default_setup;
    setup.occ_count = 1;
    ppl_blockgen_init(&node, &setup);
    BENCH_CHECK(setenv("PAPILLON_SYSROOT", root, 1) == 0);
    BENCH_CHECK(PAPI_library_init(PAPI_VER_CURRENT) == PAPI_VER_CURRENT);

    bench_begin("Reading 4 OCC sensors from tmpfs", argc, argv);
    for (size_t i = 0; i < PPL_COUNT_OF(choices); i++) {
        compare(&choices[i], 1, false);
        compare(&choices[i], 2, false);
        compare(&choices[i], 2, true);
    }
    PAPI_shutdown();
    return EXIT_SUCCESS;
}
