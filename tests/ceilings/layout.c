/* The CPUs and working sets that are chosen on machines of several shapes. */
#include "cli/ceilings/layout.h"
#include "support/shell.h"

#include <sys/stat.h>
#include <unistd.h>

#define KIB ((size_t)1024)
#define MIB (KIB * KIB)
#define PLENTY (65536 * MIB)

static struct ceilings plan;
static int cpus[16];

/* Writes a file of a CPU's folder. */
static void put(int cpu, const char *folder, const char *name, const char *format, int value)
{
    char path[128];
    snprintf(path, sizeof path, "work/cpu%d/%s/%s", cpu, folder, name);
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = 0;
        mkdir(path, 0700);
        *slash = '/';
    }
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fprintf(file, format, value);
    fclose(file);
}

static void put_cache(int cpu, int index, const char *type, int level, int kib, int first_user)
{
    char folder[32];
    snprintf(folder, sizeof folder, "cache/index%d", index);
    put(cpu, folder, "type", type, 0);
    put(cpu, folder, "level", "%d\n", level);
    put(cpu, folder, "size", "%dK\n", kib);
    put(cpu, folder, "shared_cpu_list", "%d-15\n", first_user);
    put(cpu, folder, "coherency_line_size", "%d\n", 128);
}

/* Two sockets of two cores of two CPUs, with neighbours numbered in a row. */
static void make_machine(int l3_kib)
{
    for (int cpu = 0; cpu < 8; cpu++) {
        int core = cpu / 2 * 2, socket = cpu / 4 * 4;
        put(cpu, "topology", "thread_siblings_list", "%d-15\n", core);
        put(cpu, "topology", "core_siblings_list", "%d-15\n", socket);
        put_cache(cpu, 0, "Data\n", 1, 48, core);
        put_cache(cpu, 1, "Instruction\n", 1, 64, core);
        put_cache(cpu, 2, "Unified\n", 2, 1536, core);
        put_cache(cpu, 3, "Unified\n", 3, l3_kib, socket);
    }
}

static void lay_out(int threads, size_t most_memory, const int *allowed, size_t count)
{
    memcpy(cpus, allowed, count * sizeof *allowed);
    plan = (struct ceilings){0};
    layout_plan(&(struct layout_request){"work", cpus, (int)count, threads, most_memory}, &plan);
}

#define ALL LIST(int, 0, 1, 2, 3, 4, 5, 6, 7)

static void assert_level(int index, const char *name, size_t size, size_t working_set)
{
    assert_string_equal(plan.levels[index].name, name);
    assert_int_equal(plan.levels[index].size, size);
    assert_int_equal(plan.levels[index].working_set, working_set);
}

static void one_thread_gets_a_set_well_inside_each_level(void **state)
{
    make_machine(48 * 1024);
    lay_out(1, PLENTY, ALL);
    assert_int_equal(plan.level_count, 4);
    assert_level(0, "L1", 48 * KIB, 24 * KIB);
    assert_level(1, "L2", 1536 * KIB, 384 * KIB);
    assert_level(2, "L3", 48 * MIB, 12 * MIB);
    assert_level(3, "memory", 0, 8 * (48 * KIB + 1536 * KIB + 48 * MIB));
    assert_int_equal(plan.line_size, 128);
    assert_int_equal(plan.note_count, 0);
}

static void threads_spread_over_cores_and_sockets(void **state)
{
    make_machine(48 * 1024);
    lay_out(5, PLENTY, ALL);
    assert_memory_equal(cpus, ((int[]){0, 4, 2, 6, 1}), 5 * sizeof *cpus);
    assert_int_equal(plan.threads, 5);
    assert_int_equal(plan.cores, 4);
    lay_out(2, PLENTY, LIST(int, 4, 5, 7));
    assert_memory_equal(cpus, ((int[]){4, 7}), 2 * sizeof *cpus);
}

static void threads_divide_the_caches_that_they_share(void **state)
{
    make_machine(24 * 1024);
    lay_out(8, PLENTY, ALL);
    assert_level(0, "L1", 48 * KIB, 12 * KIB);
    assert_level(1, "L2", 1536 * KIB, 192 * KIB);
    assert_level(2, "L3", 24 * MIB, 3 * MIB);
}

static void a_cache_little_larger_than_the_one_above_is_left_out(void **state)
{
    make_machine(3 * 1024);
    lay_out(1, PLENTY, ALL);
    assert_int_equal(plan.level_count, 3);
    assert_level(2, "memory", 0, 256 * MIB - KIB);
}

static void unknown_caches_leave_only_memory(void **state)
{
    lay_out(2, PLENTY, ALL);
    assert_int_equal(plan.level_count, 1);
    assert_level(0, "memory", 0, 128 * MIB - 2 * KIB);
    assert_int_equal(plan.cores, 2);
    assert_int_equal(plan.line_size, 64);
    assert_contains(plan.notes[0], "does not give the sizes of its caches");
}

static void scarce_memory_and_unlike_cores_are_noted(void **state)
{
    make_machine(48 * 1024);
    put_cache(4, 2, "Unified\n", 2, 3072, 4);
    lay_out(2, 192 * MIB, ALL);
    assert_level(plan.level_count - 1, "memory", 0, 96 * MIB);
    assert_int_equal(plan.note_count, 2);
    assert_contains(plan.notes[0], "different kinds");
    assert_contains(plan.notes[1], "may be too high");
}

#define fresh_test(test) cmocka_unit_test_setup(test, empty_the_folder)

int main(void)
{
    const struct CMUnitTest tests[] = {
        fresh_test(one_thread_gets_a_set_well_inside_each_level),
        fresh_test(threads_spread_over_cores_and_sockets),
        fresh_test(threads_divide_the_caches_that_they_share),
        fresh_test(a_cache_little_larger_than_the_one_above_is_left_out),
        fresh_test(unknown_caches_leave_only_memory),
        fresh_test(scarce_memory_and_unlike_cores_are_noted),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
