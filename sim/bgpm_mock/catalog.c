/* The 414 events, and the calls that look them up. */
#include "mock.h"

#include <strings.h>

const struct bgpm_event ppl_mock_events[] = {
    {.label = "PEVT_UNDEF", .description = "No event"},
#define EVENT(label, source, scope, metric, counters, selector, description)         \
    {#label,   description, UPC_ES_##source, UPC_SCOPE_##scope, UPC_METRIC_##metric, \
     counters, selector},
#include <spi/include/upci/events_a2.def>
#include <spi/include/upci/events_l1p.def>
#include <spi/include/upci/events_opcode.def>

#include <spi/include/upci/events_node.def>
#undef EVENT
};

BgpmUnitTypes ppl_mock_unit_of(unsigned id)
{
    static const unsigned last_ids[] = {PEVT_UNDEF,
                                        PEVT_PUNIT_LAST_EVENT,
                                        PEVT_L2UNIT_LAST_EVENT,
                                        PEVT_IOUNIT_LAST_EVENT,
                                        PEVT_NWUNIT_LAST_EVENT,
                                        PEVT_CNKUNIT_LAST_EVENT};
    for (unsigned unit = 0; unit < PPL_COUNT_OF(last_ids); unit++)
        if (id <= last_ids[unit])
            return (BgpmUnitTypes)unit;
    return BGPMUnitType_UNDEF;
}

int Bgpm_GetEventIdFromLabel(const char *label)
{
    if (!label)
        return ppl_mock_report(__func__, BGPM_EINV_PARM);
    for (int id = 1; id <= PEVT_LAST_EVENT; id++)
        if (strcasecmp(label, ppl_mock_events[id].label) == 0)
            return id;
    return PEVT_UNDEF;
}

const char *Bgpm_GetEventIdLabel(unsigned id)
{
    if (id <= PEVT_LAST_EVENT)
        return ppl_mock_events[id].label;
    ppl_mock_report(__func__, BGPM_EINV_EVENT);
    return NULL;
}

int Bgpm_GetEventIdInfo(unsigned id, Bgpm_EventInfo_t *info)
{
    BgpmUnitTypes unit = ppl_mock_unit_of(id);
    if (!info || !unit)
        return ppl_mock_report(__func__, info ? BGPM_EUNREC_EVTID : BGPM_EINV_PARM);
    const struct bgpm_event *event = &ppl_mock_events[id];
    *info = (Bgpm_EventInfo_t){
        .evtId = id,
        .label = event->label,
        .desc = event->description,
        .unitType = unit,
        .srcType = event->source,
        .scope = event->scope,
        .metric = event->metric,
        .edge = unit == BGPMUnitType_PUNIT &&
                (event->metric == UPC_METRIC_BEVENTS || event->metric == UPC_METRIC_EVENTS),
        .selVal = event->selector,
    };
    return 0;
}

/* IBM's library reads longer texts from a file that is not ours to ship. */
int Bgpm_GetLongDesc(unsigned id, char *text, int *length)
{
    enum { KEPT_BACK = 6 };
    if (!text || !length || *length < KEPT_BACK)
        return ppl_mock_report(__func__, BGPM_EINV_PARM);
    if (id > PEVT_LAST_EVENT)
        return ppl_mock_report(__func__, BGPM_EUNREC_EVTID);
    ppl_copy_text(text, (size_t)*length - KEPT_BACK + 1, ppl_mock_events[id].description);
    *length = (int)strlen(text);
    return 0;
}
