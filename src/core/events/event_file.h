/* Files that define presets and user events; docs/counting.md has the format. */
#ifndef PPL_CORE_EVENTS_EVENT_FILE_H
#define PPL_CORE_EVENTS_EVENT_FILE_H

/**
 * Loads the files that the environment names, under the library's lock. A bad line or file becomes
 * a warning; only a lack of memory is a failure.
 */
int ppl_event_files_load(void);

#endif
