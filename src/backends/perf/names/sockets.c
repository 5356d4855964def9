#include "backends/perf/names/sockets.h"

#include "backends/perf/names/sysfs.h"
#include "common/cpu_list.h"

enum { UNKNOWN_SOCKET = -1 };

static int find_socket(long cpu, long *socket)
{
    *socket = UNKNOWN_SOCKET;
    return ppl_perf_check_read(ppl_perf_read_number(
        socket, "/sys/devices/system/cpu/cpu%ld/topology/physical_package_id", cpu));
}

static long chosen_cpu(const struct ppl_perf_event *event)
{
    return (long)ppl_perf_qualifier_or(&event->qualifiers, PPL_PERF_CPU, (uint64_t)PPL_NO_CPU);
}

/** Sets *picked to the CPU on which to open the unit that serves @p chosen, or to PPL_NO_CPU. */
static int pick_cpu(const char *cpumask, long chosen, long *picked)
{
    *picked = chosen;
    if (ppl_cpu_list_after(cpumask, chosen - 1) == chosen)
        return PAPI_OK;
    *picked = PPL_NO_CPU;
    long wanted, socket;
    int status = find_socket(chosen, &wanted);
    for (long cpu = PPL_NO_CPU; status == PAPI_OK && wanted != UNKNOWN_SOCKET &&
                                (cpu = ppl_cpu_list_after(cpumask, cpu)) != PPL_NO_CPU;) {
        status = find_socket(cpu, &socket);
        /* If the socket has several, as for each die or core, the driver knows which is meant. */
        if (socket == wanted)
            *picked = *picked == PPL_NO_CPU ? cpu : chosen;
    }
    return status;
}

int ppl_perf_add_socket_codes(struct ppl_perf_event *event, struct ppl_perf_code code,
                              const char *cpumask)
{
    int status = PAPI_OK;
    long cpu = PPL_NO_CPU;
    if (chosen_cpu(event) != PPL_NO_CPU) {
        status = pick_cpu(cpumask, chosen_cpu(event), &cpu);
        code.cpu = (int)cpu;
        return status != PAPI_OK || cpu == PPL_NO_CPU ? status : ppl_perf_add_code(event, code);
    }
    while (status == PAPI_OK && (cpu = ppl_cpu_list_after(cpumask, cpu)) != PPL_NO_CPU) {
        code.cpu = (int)cpu;
        status = ppl_perf_add_code(event, code);
    }
    return status;
}

int ppl_perf_uncore_scope(const struct ppl_perf_event *event, papillon_scope_t *scope)
{
    *scope = (papillon_scope_t){PAPILLON_SOCKET, UNKNOWN_SOCKET};
    long previous = PPL_NO_CPU;
    for (size_t i = 0; i < event->code_count; i++) {
        long cpu = event->codes ? event->codes[i].cpu : chosen_cpu(event), socket;
        if (cpu == previous)
            continue;
        int status = find_socket(cpu, &socket);
        if (status != PAPI_OK)
            return status;
        if (i > 0 && (socket != scope->instance || socket == UNKNOWN_SOCKET)) {
            *scope = (papillon_scope_t){PAPILLON_NODE, 0};
            break;
        }
        scope->instance = (int)socket;
        previous = cpu;
    }
    return PAPI_OK;
}
