/* The buffers of all ranks fit into what the kernel lets an ordinary user lock. */
#include "cli/sampling/budget.h"
#include "support/test.h"

#define KIB ((size_t)1024)

static void every_rank_gets_buffers_within_the_kernel_s_accounts(void **state)
{
    static const struct budget nodes[] = {
        {4 * KIB, 516 * KIB, 8192 * KIB, .cpus = 2, 2, 0, .ranks = 1},
        {4 * KIB, 516 * KIB, 64 * KIB, .cpus = 512, 512, 0, .ranks = 1},
        {4 * KIB, 516 * KIB, 64 * KIB, .cpus = 256, 1, 255, .ranks = 4096},
        {4 * KIB, 516 * KIB, 8192 * KIB, .cpus = 256, 256, 0, .ranks = 256},
        {64 * KIB, 576 * KIB, 64 * KIB, .cpus = 176, 4, 172, .ranks = 44},
    };
    for (const struct budget *node = nodes; node < nodes + LENGTH(nodes); node++) {
        struct buffer_sizes sizes = budget_divide(node);
        size_t wanted = node->home_cpus * (sizes.home + node->page_size) +
                        (sizes.other ? node->other_cpus * (sizes.other + node->page_size) : 0);
        size_t shared = node->cpus * node->user_bytes_per_cpu;
        for (size_t rank = 0; rank < node->ranks && rank < node->cpus; rank++) {
            assert_true(wanted <= shared + node->process_bytes);
            shared -= wanted < shared ? wanted : shared;
        }
        assert_true(sizes.home >= 16 * KIB);
        assert_in_range(budget_stack_size(sizes.home), 2 * KIB, sizes.home / 4);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_rank_gets_buffers_within_the_kernel_s_accounts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
