/* Event names: BGPM's labels, and for two of them a mask of opcode groups after a colon. */
#include "backends/bgq/bgq.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

/* Longer than any label. */
enum { LABEL_SIZE = 64 };

static const struct mask_event {
    unsigned id, bits;
    uint64_t all_groups;
} mask_events[] = {
    {PEVT_INST_XU_GRP_MASK, 28, UPC_P_XU_OGRP_ALL},
    {PEVT_INST_QFPU_GRP_MASK, 22, UPC_P_AXU_OGRP_ALL},
};

static const struct mask_event *mask_event_of(unsigned id)
{
    for (size_t i = 0; i < PPL_COUNT_OF(mask_events); i++)
        if (mask_events[i].id == id)
            return &mask_events[i];
    return NULL;
}

static int parse_mask(const struct mask_event *event, const char *text, uint64_t *mask)
{
    const char *label = Bgpm_GetEventIdLabel(event->id);
    const char *digits = strncasecmp(text, "0x", 2) == 0 ? text + 2 : text;
    if (!*digits || digits[strspn(digits, "0123456789abcdefABCDEF")])
        return ppl_fail(PAPI_EATTR,
                        "%s needs a mask of opcode groups in hexadecimal digits; write it as in "
                        "%s:%" PRIX64,
                        label, label, event->all_groups);
    *mask = strtoull(digits, NULL, 16);
    if (*mask == 0 || *mask >> event->bits)
        return ppl_fail(PAPI_EATTR, "the mask of %s is out of range; give one from 1 to %" PRIX64,
                        label, (UINT64_C(1) << event->bits) - 1);
    return PAPI_OK;
}

/* BGPM calls every count of the kernel the node's. */
static papillon_scope_kind_t scope_of(unsigned id)
{
    Bgpm_EventInfo_t facts;
    Bgpm_GetEventIdInfo(id, &facts);
    if (facts.scope == UPC_SCOPE_THREAD || facts.srcType == UPC_ES_CNKHWT)
        return PAPILLON_THREAD;
    if (facts.scope == UPC_SCOPE_CORE || facts.scope == UPC_SCOPE_CORESHARED)
        return PAPILLON_CORE;
    return facts.srcType == UPC_ES_CNKPROC ? PAPILLON_PROCESS : PAPILLON_NODE;
}

int ppl_bgq_resolve(const char *name, struct ppl_event *event)
{
    const struct bgq_unit *unit = event->backend->variant;
    size_t length = strcspn(name, ":");
    char label[LABEL_SIZE];
    ppl_copy_text(label, length < sizeof label ? length + 1 : sizeof label, name);
    unsigned id = (unsigned)Bgpm_GetEventIdFromLabel(label);
    if (id == PEVT_UNDEF)
        return ppl_fail(PAPI_ENOEVNT, "Blue Gene/Q has no event '%s'; see papi_native_avail",
                        label);
    if (id < unit->first_id || id > unit->last_id)
        return ppl_fail(PAPI_ENOEVNT, "%s is not an event of %s; leave out the prefix", label,
                        event->backend->name);

    const struct mask_event *mask_event = mask_event_of(id);
    if (!mask_event && name[length])
        return ppl_fail(PAPI_EATTR, "%s takes no qualifier; leave out what follows its name",
                        label);
    uint64_t mask = 0;
    int result =
        mask_event ? parse_mask(mask_event, name + length + (name[length] == ':'), &mask) : PAPI_OK;
    event->id = mask << 32 | id;
    event->scope.kind = scope_of(id);
    return result;
}

static const char *note_on(const Bgpm_EventInfo_t *event, papillon_scope_kind_t scope)
{
    if (mask_event_of(event->evtId))
        return "Put the groups' mask, in hexadecimal, after the colon.";
    if (event->evtId == PEVT_INST_XU_MATCH || event->evtId == PEVT_INST_QFPU_MATCH)
        return "Only the program's own BGPM calls can choose the opcode.";
    if (event->evtId >= PEVT_NW_SENT && event->evtId <= PEVT_NW_RECV_FIFO)
        return "Counted on all channels, for the whole node.";
    if (event->scope == UPC_SCOPE_CORESHARED)
        return "Counted for the whole core, on which no other thread may count.";
    static const char *const by_scope[] = {[PAPILLON_THREAD] = "Counted for the calling thread.",
                                           [PAPILLON_CORE] = "Counted for the whole core.",
                                           [PAPILLON_PROCESS] = "Counted for the whole process.",
                                           [PAPILLON_NODE] = "Counted for the whole node."};
    return by_scope[scope];
}

int ppl_bgq_describe(const struct ppl_event *event, PAPI_event_info_t *info)
{
    Bgpm_EventInfo_t facts;
    char details[sizeof info->long_descr / 2];
    int length = sizeof details;
    struct bgq_switches switches = ppl_bgq_hush();
    Bgpm_GetEventIdInfo(BGQ_EVENT_ID(event), &facts);
    /* The details come from a file, which a site may not have installed. */
    bool has_details = Bgpm_GetLongDesc(facts.evtId, details, &length) >= 0 && length > 0;
    ppl_bgq_restore(switches);

    PPL_SET_TEXT(info->short_descr, facts.desc);
    snprintf(info->long_descr, sizeof info->long_descr, "%s. %s",
             has_details ? details : facts.desc, note_on(&facts, event->scope.kind));
    info->value_type = PAPI_VALUETYPE_RUNNING_SUM;
    info->timescope = PAPI_TIMESCOPE_SINCE_START;
    return PAPI_OK;
}

/* A mask event is listed with all of its groups, so that every listed name can be counted. */
bool ppl_bgq_next(const struct ppl_backend_ops *self, const struct ppl_event *after,
                  enum ppl_listing step, char *name, size_t size)
{
    const struct bgq_unit *unit = self->variant;
    unsigned id = after ? BGQ_EVENT_ID(after) + 1 : unit->first_id;
    if (step != PPL_NEXT_EVENT || id > unit->last_id)
        return false;
    const struct mask_event *mask_event = mask_event_of(id);
    if (mask_event)
        snprintf(name, size, "%s:%" PRIX64, Bgpm_GetEventIdLabel(id), mask_event->all_groups);
    else
        ppl_copy_text(name, size, Bgpm_GetEventIdLabel(id));
    return true;
}
