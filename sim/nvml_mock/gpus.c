#include "nvml_mock/gpus.h"

#include "machine/machine.h"
#include "machine/part.h"

#include <errno.h>

enum { GPUS = 2, IDLE_MW = 80000, WINDOW_NS = 100000000, FIRST_ENERGY_MJ = 2000000000 };

/* They differ, so that a value from the wrong GPU shows. */
static const unsigned loaded_mw[GPUS] = {500000, 300000};

static struct ppl_sim_gpu gpus[GPUS];

static struct moment {
    uint64_t ns, busy_ns;
} latest, window;

unsigned ppl_sim_gpu_count(void)
{
    return ppl_sim_machine()->kind == PPL_SIM_GRACE ? GPUS : 0;
}

static uint64_t busy_between(struct moment from, struct moment to)
{
    uint64_t busy_ns = to.busy_ns > from.busy_ns ? to.busy_ns - from.busy_ns : 0;
    return busy_ns < to.ns - from.ns ? busy_ns : to.ns - from.ns;
}

static void draw(struct ppl_sim_gpu *gpu, unsigned milliwatts, uint64_t ns)
{
    gpu->rest_pj += milliwatts * (ns % PPL_NS_PER_SECOND);
    gpu->energy_mj += milliwatts * (ns / PPL_NS_PER_SECOND) + gpu->rest_pj / PPL_NS_PER_SECOND;
    gpu->rest_pj %= PPL_NS_PER_SECOND;
}

static void run_until(struct moment now)
{
    uint64_t busy_ns = busy_between(latest, now);
    bool ends_window = now.ns - window.ns >= WINDOW_NS;
    for (unsigned i = 0; i < GPUS; i++) {
        struct ppl_sim_gpu *gpu = &gpus[i];
        unsigned most_mw = loaded_mw[i] < gpu->limit_mw ? loaded_mw[i] : gpu->limit_mw;
        draw(gpu, IDLE_MW, now.ns - latest.ns);
        draw(gpu, most_mw - IDLE_MW, busy_ns);
        if (ends_window)
            gpu->load = (double)busy_between(window, now) / (double)(now.ns - window.ns);
        gpu->power_mw = IDLE_MW + (unsigned)(gpu->load * (most_mw - IDLE_MW));
    }
    latest = now;
    window = ends_window ? now : window;
}

struct ppl_sim_gpu *ppl_sim_lock_gpu(unsigned index)
{
    struct moment now = {.busy_ns = ppl_sim_busy_ns()};
    ppl_sim_lock();
    now.ns = ppl_sim_now_ns();
    if (now.ns >= latest.ns)
        run_until(now);
    return &gpus[index];
}

int papillon_sim_set_gpu(unsigned index, papillon_sim_gpu_state_t state)
{
    if (index >= ppl_sim_gpu_count() || (unsigned)state > PAPILLON_SIM_GPU_LOST)
        return -EINVAL;
    struct ppl_sim_gpu *gpu = ppl_sim_lock_gpu(index);
    if (gpu->state == PAPILLON_SIM_GPU_LOST)
        gpu->energy_mj = gpu->rest_pj = 0;
    gpu->state = state;
    ppl_sim_unlock();
    return 0;
}

static void reset(void)
{
    latest = window = (struct moment){0};
    for (unsigned i = 0; i < GPUS; i++)
        gpus[i] = (struct ppl_sim_gpu){.limit_mw = PPL_SIM_HIGHEST_LIMIT_MW,
                                       .energy_mj = FIRST_ENERGY_MJ};
}

static const struct ppl_sim_part gpus_part = {.reset = reset};
PPL_SIM_JOIN(gpus_part);
