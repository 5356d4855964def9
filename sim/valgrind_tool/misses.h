/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Counting what the models find. */
#ifndef PPL_TOOL_MISSES_H
#define PPL_TOOL_MISSES_H

#include "profile.h"

__attribute__((noinline)) static void tell_watchers(UInt activity, UInt site)
{
    for (UInt i = 0; i < goal_count; i++)
        hot.to_goal[i] -= goal_weights[i][activity];
    if (store_of_profile)
        charge_miss(site, activity);
}

/* Unless a profile or a goal needs to know, it has no branch for the host to mispredict. */
INLINE void note_if(Bool happens, UInt activity, UInt site)
{
    hot.count[activity] += happens;
    if (UNLIKELY(goal_count || store_of_profile) && happens)
        tell_watchers(activity, site);
}

#endif
