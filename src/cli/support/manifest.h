/* The file in a capture that says what was captured. */
#ifndef CLI_SUPPORT_MANIFEST_H
#define CLI_SUPPORT_MANIFEST_H

#include <papillon.h>

#define MANIFEST_NAME "capture.json"

/** The manifest for a capture of this machine, made now. Use free(). */
char *manifest_text(void);

/** The capture that the library is replaying, or NULL. */
const char *manifest_replayed_folder(void);

/** Where the sensors' values come from: a capture of a simulated node is still simulated. */
papillon_origin_t manifest_origin(void);

/** A line for reports that says which capture is replayed, or NULL. Use free(). */
char *manifest_replay_notice(void);

#endif
