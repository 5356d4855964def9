/* The node's meters and statistics, as files of text. Callers hold the machine's lock. */
#ifndef PPL_SIM_NODE_FILES_H
#define PPL_SIM_NODE_FILES_H

#include "machine/part.h"
#include "machine/power.h"

struct ppl_sim_node_file;

/** A file holds its text, if it has one, or else a number: `start` plus what `measure` gives. */
struct ppl_sim_content {
    const char *text;
    uint64_t start;
    uint64_t (*measure)(const struct ppl_sim_node_file *file);
    struct ppl_sim_draw draw; /* for `measure` */
    unsigned which;           /* the same */

    uint64_t sticks_at; /* if not 0, the number goes no higher */
    unsigned tick_nj; /* if not 0, the number is in these, has 32 bits, and shows as microjoules */
    uint64_t step;    /* if not 0, a number up to `most` can be written, and is cut to these */
    uint64_t most;

    /** Optional: prints more than the bare @p number. */
    void (*print)(const struct ppl_sim_node_file *file, uint64_t number);
};

struct ppl_sim_node_file {
    struct ppl_sim_file file;
    struct ppl_sim_content content;
    size_t slot; /* of what changes, which two paths of one file share */
    char path[112], own_text[32];
};

/* ---- For building the machine ---- */

/** The next files go into this folder. */
PPL_PRINTF(1) void ppl_sim_enter(const char *folder, ...);

PPL_PRINTF(2) void ppl_sim_add_file(struct ppl_sim_content content, const char *name, ...);

#define PPL_SIM_TEXT(lasting) ((struct ppl_sim_content){.text = (lasting)})
#define PPL_SIM_NUMBER(number) ((struct ppl_sim_content){.start = (number)})

/** Adds a file with a short text that need not last. */
PPL_PRINTF(2) void ppl_sim_add_label(const char *name, const char *text, ...);

/** Shows the files of the present folder in @p other too, as a link does. */
void ppl_sim_link_folder(const char *other);

void ppl_sim_clear_node_files(void);

/** As a part's `file`. */
const struct ppl_sim_file *ppl_sim_node_file_at(size_t index);

/* ---- For their contents ---- */

/** Adds to the text of the file that is being read. */
PPL_PRINTF(1) void ppl_sim_print(const char *format, ...);

/** A `measure`: the draw at the mean load since its last update, which comes after 50 ms or more.
 */
uint64_t ppl_sim_level(const struct ppl_sim_node_file *file);

#endif
