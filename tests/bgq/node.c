#include "node.h"

int init_bgpm(void)
{
    Bgpm_PrintOnError(0);
    Bgpm_ExitOnError(0);
    return Bgpm_Init(BGPM_MODE_SWDISTRIB);
}

static void new_node(void)
{
    use_machine("bgq");
    assert_ok(papillon_sim_bind(0));
}

int set_up_bgpm(void **state)
{
    new_node();
    return init_bgpm();
}

/* BGPM is left as it comes, so that any error that reaches it ends the test program. */
int set_up_papi(void **state)
{
    overflows = (struct overflows){0};
    new_node();
    return start_library(state);
}

int tear_down(void **state)
{
    return unsetenv("BG_PROCESSESPERNODE") || shut_down(state);
}

static void start_on_new_node(void *body)
{
    new_node();
    ((void (*)(void))body)();
}

int run_on_own_node(void (*body)(void), char *output, size_t size)
{
    return run_apart(start_on_new_node, (void *)body, output, size);
}

int bgpm_set_of(const unsigned *ids)
{
    int set = Bgpm_CreateEventSet();
    for (; set >= 0 && *ids; ids++) {
        int refusal = Bgpm_AddEvent(set, *ids);
        if (refusal)
            return refusal;
    }
    return set;
}

uint64_t bgpm_count(int set, unsigned index)
{
    uint64_t value = 0;
    assert_ok(Bgpm_ReadEvent(set, index, &value));
    return value;
}

__thread struct overflows overflows;

void note_overflow(int set, void *address, long long vector, void *context)
{
    (void)context;
    int events[64], count = 64;
    if (PAPI_get_overflow_event_index(set, vector, events, &count) == PAPI_OK)
        for (int i = 0; i < count; i++)
            overflows.of_event[events[i]]++;
    overflows.calls++;
    overflows.vector = vector;
    overflows.address = address;
}

int arm(int set, const char *name, int threshold)
{
    return PAPI_overflow(set, code_of(name), threshold, 0, note_overflow);
}

int work_steadily(unsigned ms)
{
    papillon_sim_work_t work = {.count = {[PAPILLON_SIM_CYCLES] = 1600000ULL * ms}};
    for (unsigned n = 1; n <= 7; n++)
        work.count[PAPILLON_SIM_INTEGER_ADDS + n - 1] = 1000ULL * n * ms;
    return papillon_sim_run(&work);
}
