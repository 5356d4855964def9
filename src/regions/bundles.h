/* Under multiplexing, the events in a pair of braces take the same turns, as do a ratio's. */
#ifndef PPL_REGIONS_BUNDLES_H
#define PPL_REGIONS_BUNDLES_H

/** For a full set that has yet to start, given the position of each metric in it, or -1. */
void ppl_bundles_keep(int set, const int *position);

#endif
