/* Calling BGPM: keeping it quiet, and turning its errors into PAPI's. */
#include "backends/bgq/bgq.h"
#include "common/trace.h"

PPL_THREAD_LOCAL struct bgq_thread ppl_bgq_self;

struct bgq_switches ppl_bgq_hush(void)
{
    return (struct bgq_switches){Bgpm_PrintOnError(0), Bgpm_ExitOnError(0), Bgpm_DumpOnError(0)};
}

void ppl_bgq_restore(struct bgq_switches switches)
{
    Bgpm_PrintOnError(switches.print);
    Bgpm_ExitOnError(switches.exit);
    Bgpm_DumpOnError(switches.dump);
}

#define FEWER "count fewer events at once, or multiplex them"
#define OTHER_DOMAIN "count in the user and kernel domains together, on every thread of the core"

static const struct {
    int result, code;
    const char *message;
} refusals[] = {
    {BGPM_ESIGRESERVED, PAPI_ECNFLCT,
     "the signal lines from this event's part of the core are all taken; " FEWER},
    {BGPM_ECTRRESERVED, PAPI_ECNFLCT,
     "no counter that can hold this event is free: a thread has 6, and up to 24 if its core's "
     "other threads use none; " FEWER},
    {BGPM_EL1PMODERESERVED, PAPI_ECNFLCT,
     "the core's L1P prefetcher is counting in another mode; keep to one of PEVT_L1P_SW_, "
     "PEVT_L1P_STRM_ and PEVT_L1P_LIST_ in all sets of a core"},
    {BGPM_ETHD_CTRS_RSV, PAPI_ECNFLCT,
     "another thread of this core has taken this thread's bank of counters; keep each thread to "
     "6 events, or multiplex them"},
    {BGPM_ECSEVT_REQALLTHDS, PAPI_ECNFLCT,
     "this event needs all four banks of the core's counters, and another thread holds one; "
     "count it on a core where no other thread counts"},
    {BGPM_ECONF_L2_COMBINE, PAPI_ECNFLCT,
     "the node's L2 counters are either summed or kept by slice; use _SLICE events in all of its "
     "sets or in none"},
    {BGPM_ECTX_MISMATCH, PAPI_ECNFLCT,
     "another set has fixed the core's counters to another domain; " OTHER_DOMAIN},
    {BGPM_EEVT_CTX_MISMATCH, PAPI_ECNFLCT,
     "cycle, opcode and L1P counters cannot tell one domain from the other; " OTHER_DOMAIN},
    {BGPM_ETHRES_MISMATCH, PAPI_ECNFLCT,
     "the node keeps the first overflow threshold that this counter was given; use that one "
     "again, or PAPI_OVERFLOW_FORCE_SW"},
    {BGPM_ELINK_CTRS_INCOMPAT, PAPI_ECNFLCT,
     "the network's link counters are in use outside this library or process; count the network "
     "in one place on each node"},
    {BGPM_ECONF_MODE, PAPI_ECNFLCT,
     "BGPM is in another mode on this node; use BGPM_MODE_SWDISTRIB throughout the job"},
    {BGPM_EINV_SUBNODE, PAPI_ENOSUPP,
     "BGPM does not count in a job that has part of a node; run on whole nodes"},
    {BGPM_ESWTHD_MOVED, PAPI_ECMP,
     "the thread has moved to another hardware thread; bind it before it first adds an event"},
    {BGPM_EMAX_EVTSETS, PAPI_ECOUNT,
     "BGPM's table of sets is full; destroy some event sets, or raise BGPM_SETS_PER_THREAD"},
    {BGPM_ENOMEM, PAPI_ENOMEM, "BGPM is out of memory; free some and try again"},
};

int ppl_bgq_check(int result, const char *call)
{
    if (PPL_LIKELY(result >= 0))
        return PAPI_OK;
    PPL_TRACE("%s gave %d", call, result);
    for (size_t i = 0; i < PPL_COUNT_OF(refusals); i++)
        if (refusals[i].result == result)
            return ppl_fail(refusals[i].code, "%s", refusals[i].message);
    if (result > BGPM_EINTERNAL)
        return ppl_fail(PAPI_ESYS, "%s failed with errno %d; see the job's RAS log", call, -result);
    return ppl_fail(PAPI_ECMP,
                    "%s failed with BGPM error %d; check that the program's own BGPM calls leave "
                    "this library's sets alone",
                    call, result);
}

ppl_spin *ppl_bgq_lock(ppl_spin *lock)
{
    return ppl_spin_lock(lock, &ppl_bgq_self) ? lock : NULL;
}

void ppl_bgq_unlock(ppl_spin *taken)
{
    if (taken)
        ppl_spin_unlock(taken);
}

int ppl_bgq_check_outside_handler(void)
{
    if (!ppl_bgq_self.in_handler)
        return PAPI_OK;
    return ppl_fail(PAPI_ECMP, "BGPM cannot set up counters inside an overflow handler; there, "
                               "only read, stop and restart the sets that were running");
}
