/* What an error does: by default it is printed and ends the process. */
#include "mock.h"

#include <stdio.h>
#include <stdlib.h>

static const struct {
    int code;
    const char *text;
} texts[] = {
    {BGPM_EOK, "no error"},
    {BGPM_ENOTIMPL, "this is not implemented"},
    {BGPM_EINV_EVENT, "no event has this id"},
    {BGPM_EINV_PARM, "an argument is out of range"},
    {BGPM_ENOT_INIT, "this thread has not called Bgpm_Init"},
    {BGPM_ESIGRESERVED, "the event's source has no signal line left"},
    {BGPM_ECTRRESERVED, "no counter that can hold the event is left"},
    {BGPM_EL1PMODERESERVED, "the core's prefetcher is in another mode"},
    {BGPM_EINV_EVT_IDX, "the set has no event at this index"},
    {BGPM_EINV_OVF, "the overflow period is out of range"},
    {BGPM_ETHD_CTRS_RSV, "another thread holds the bank of counters"},
    {BGPM_ECSEVT_REQALLTHDS, "the event needs all of the core's counters"},
    {BGPM_EINITED, "this thread has called Bgpm_Init before"},
    {BGPM_ECONF_MODE, "the node is in another mode"},
    {BGPM_ENOMEM, "out of memory"},
    {BGPM_EINV_SET_HANDLE, "no set has this handle"},
    {BGPM_EEVT_SET_UNASSIGNED, "the set has no unit yet"},
    {BGPM_ECONF_UNIT, "the event belongs to another unit than the set"},
    {BGPM_EUNSUP_ATTRIB, "the event has no such setting"},
    {BGPM_EARRAY_TOO_SMALL, "the array is too short"},
    {BGPM_ECONF_L2_COMBINE, "summed and by-slice L2 events exclude each other"},
    {BGPM_ENOT_EMPTY, "the set already has a unit"},
    {BGPM_EUNREC_EVTID, "no unit has an event with this id"},
    {BGPM_EINV_OP, "the set's unit cannot do this"},
    {BGPM_ESWTHD_MOVED, "the thread has moved to another hardware thread"},
    {BGPM_ENOT_APPLIED, "the set has not been applied"},
    {BGPM_EINV_SUBNODE, "the job has only a part of the node"},
    {BGPM_ECTX_MISMATCH, "the core counts in another context"},
    {BGPM_EEVT_CTX_MISMATCH, "the event cannot be limited to the core's context"},
    {BGPM_EES_FROZEN, "the set cannot change once it has been applied"},
    {BGPM_ESQRT_SCALE_MISMATCH, "the core has another weight for square roots"},
    {BGPM_EDIV_SCALE_MISMATCH, "the core has another weight for divisions"},
    {BGPM_ETHRES_MISMATCH, "the node has another period for this counter"},
    {BGPM_ENOT_CONTROL_THREAD, "another hardware thread made the set"},
    {BGPM_EUPDATE_DISALLOWED, "the set is running"},
    {BGPM_EMAX_EVTSETS, "the process has too many sets"},
    {BGPM_ELINK_CTRS_INCOMPAT, "the link counts other channels"},
    {BGPM_EINV_WRT2OVF, "an event with an overflow period cannot be written"},
    {BGPM_WALREADY_ATTACHED, "the set is attached already"},
    {BGPM_WNOT_ATTACHED, "the set is not attached"},
    {BGPM_WALREADY_STARTED, "the set is running already"},
    {BGPM_WALREADY_STOPPED, "the set is stopped already"},
    {BGPM_WNOT_LINK_CTL, "the set controls no link"},
};

const char *Bgpm_ErrStrg(int code)
{
    for (size_t i = 0; i < PPL_COUNT_OF(texts); i++)
        if (texts[i].code == code)
            return texts[i].text;
    return code < 0 && code > BGPM_EINTERNAL ? strerror(-code) : "an unexpected error";
}

int Bgpm_LastErr(void)
{
    return ppl_mock_self()->last_error;
}

const char *Bgpm_LastErrStrg(void)
{
    return Bgpm_ErrStrg(Bgpm_LastErr());
}

static ushort react(enum bgpm_reaction reaction, ushort on)
{
    bool *setting = &ppl_mock_self()->reactions[reaction];
    bool was_on = *setting;
    *setting = on;
    return was_on;
}

ushort Bgpm_PrintOnError(ushort on)
{
    return react(BGPM_PRINTS, on);
}

ushort Bgpm_ExitOnError(ushort on)
{
    return react(BGPM_EXITS, on);
}

ushort Bgpm_DumpOnError(ushort on)
{
    return react(BGPM_DUMPS, on);
}

int ppl_mock_report(const char *function, int result)
{
    /* IBM's library hands back this one error without a word. */
    if (result >= 0 || result == BGPM_ECTX_MISMATCH)
        return result;
    struct bgpm_thread *self = ppl_mock_self();
    self->last_error = result;
    if (self->reactions[BGPM_PRINTS])
        fprintf(stderr, "%s: error %d: %s\n", function, result, Bgpm_ErrStrg(result));
    if (self->reactions[BGPM_DUMPS])
        abort();
    if (self->reactions[BGPM_EXITS])
        exit(result);
    return result;
}

void ppl_mock_crash(const char *misuse)
{
    fprintf(stderr, "simulated BGPM: IBM's library would crash here: %s\n", misuse);
    abort();
}
