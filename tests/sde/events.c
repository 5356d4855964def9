/* libsde and the sde component together, on the simulated machine. */
int test_counters(void), test_names(void), test_groups(void), test_recorders(void),
    test_counting_sets(void), test_overflow(void), test_threads(void), test_signals(void);

int main(void)
{
    return test_counters() + test_names() + test_groups() + test_recorders() +
           test_counting_sets() + test_overflow() + test_threads() + test_signals();
}
