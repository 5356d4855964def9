/* BGPM's functions for BGPM_MODE_SWDISTRIB. An index is an event's position in its set. */
#ifndef BGPM_MOCK_FUNCS_H
#define BGPM_MOCK_FUNCS_H

#include <bgpm/include/types.h>
#include <spi/include/upci/upc_nw.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What an error does on this thread. Each gives the old value. */
ushort Bgpm_PrintOnError(ushort on);
ushort Bgpm_ExitOnError(ushort on);
ushort Bgpm_DumpOnError(ushort on);

int Bgpm_LastErr(void);
const char *Bgpm_LastErrStrg(void);
const char *Bgpm_ErrStrg(int code);

/* The catalogue, which needs no Bgpm_Init(). */
int Bgpm_GetEventIdFromLabel(const char *label);
const char *Bgpm_GetEventIdLabel(unsigned id);
int Bgpm_GetEventIdInfo(unsigned id, Bgpm_EventInfo_t *info);
int Bgpm_GetLongDesc(unsigned id, char *text, int *length);

/* Once in every thread. */
int Bgpm_Init(Bgpm_Modes mode);
int Bgpm_Disable(void);

/* Sets and their events. */
int Bgpm_CreateEventSet(void);
int Bgpm_DeleteEventSet(unsigned handle);
int Bgpm_AddEvent(unsigned handle, unsigned id);
int Bgpm_AddEventList(unsigned handle, unsigned *ids, unsigned count);
int Bgpm_NumEvents(unsigned handle);
int Bgpm_GetUnitType(unsigned handle);
int Bgpm_GetEventIndex(unsigned handle, unsigned id, unsigned start);
int Bgpm_GetEventId(unsigned handle, unsigned index);
const char *Bgpm_GetEventLabel(unsigned handle, unsigned index);

/* Counting. */
int Bgpm_Apply(unsigned handle);
int Bgpm_Attach(unsigned handle, uint64_t targets, uint64_t agents);
int Bgpm_Detach(unsigned handle);
int Bgpm_Start(unsigned handle);
int Bgpm_Stop(unsigned handle);
int Bgpm_Reset(unsigned handle);
int Bgpm_ResetStart(unsigned handle);
int Bgpm_ReadEvent(unsigned handle, unsigned index, uint64_t *value);
int Bgpm_ReadEventList(unsigned handle, uint64_t *values, unsigned *length);
int Bgpm_WriteEvent(unsigned handle, unsigned index, uint64_t value);

/* Settings of a whole core. */
int Bgpm_SetContext(unsigned handle, Bgpm_Context context);
int Bgpm_AllowMixedContext(unsigned handle);
int Bgpm_SetFpSqrScale(unsigned handle, ushort scale);
int Bgpm_SetFpDivScale(unsigned handle, ushort scale);

/* Settings of one event. */
int Bgpm_SetEventUser1(unsigned handle, unsigned index, uint64_t value);
int Bgpm_GetEventUser1(unsigned handle, unsigned index, uint64_t *value);
int Bgpm_SetEventUser2(unsigned handle, unsigned index, uint64_t value);
int Bgpm_GetEventUser2(unsigned handle, unsigned index, uint64_t *value);
int Bgpm_SetXuGrpMask(unsigned handle, unsigned index, uint64_t mask);
int Bgpm_GetXuGrpMask(unsigned handle, unsigned index, uint64_t *mask);
int Bgpm_SetQfpuGrpMask(unsigned handle, unsigned index, uint64_t mask);
int Bgpm_GetQfpuGrpMask(unsigned handle, unsigned index, uint64_t *mask);
int Bgpm_SetQfpuFp(unsigned handle, unsigned index, ushort count_flops);
int Bgpm_SetEventVirtChannels(unsigned handle, unsigned index, UPC_NW_Vchannels channels);

/* Multiplexing. Times are in processor cycles. */
int Bgpm_SetMultiplex(unsigned handle, uint64_t period, int normalize);
int Bgpm_SetMultiplex2(unsigned handle, uint64_t period, int normalize, RsvMuxCtrs group_size);
int Bgpm_GetMultiplex(unsigned handle, Bgpm_MuxStats_t *stats);
int Bgpm_SwitchMux(unsigned handle);
int Bgpm_GetMuxGroups(unsigned handle);
uint64_t Bgpm_GetMuxElapsedCycles(unsigned handle, unsigned group);
uint64_t Bgpm_GetMuxEventElapsedCycles(unsigned handle, unsigned index);

/* Overflow. */
int Bgpm_SetOverflow(unsigned handle, unsigned index, uint64_t period);
int Bgpm_SetOverflowHandler(unsigned handle, Bgpm_OverflowHandler_t handler);
int Bgpm_GetOverflow(unsigned handle, unsigned index, uint64_t *period,
                     Bgpm_OverflowHandler_t *handler);
int Bgpm_GetOverflowEventIndices(unsigned handle, uint64_t counters, unsigned *indices,
                                 unsigned *length);

#ifdef __cplusplus
}
#endif

#endif
