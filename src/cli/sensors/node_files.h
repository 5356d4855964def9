/* Copies of the files that the node's components read. */
#ifndef CLI_SENSORS_NODE_FILES_H
#define CLI_SENSORS_NODE_FILES_H

#include <stdbool.h>
#include <stddef.h>

struct node_files {
    struct node_file {
        char *path; /* such as "/proc/stat" */
        char *bytes;
        size_t length;
    } * each;
    size_t count;
};

/** Says which it has to leave out. False, with a message, if the search failed. */
bool node_files_read(struct node_files *files);

/** After either outcome. */
void node_files_free(struct node_files *files);

#endif
