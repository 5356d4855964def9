/* How a mock joins the machine. */
#ifndef PPL_SIM_PART_H
#define PPL_SIM_PART_H

#include "machine/activity.h"

struct ppl_sim_task;
struct ppl_sim_goals;

/** A simulated file. Its calls run under the machine's lock, and give a negative errno on failure.
 */
struct ppl_sim_file {
    const char *path;
    long (*read)(const struct ppl_sim_file *file, void *bytes, size_t size, uint64_t offset);
    /** Optional: without it, opening for writing gives EACCES. */
    long (*write)(const struct ppl_sim_file *file, const void *bytes, size_t size, uint64_t offset);
    /** Optional: without it the size is a page, as in sysfs. */
    int64_t (*size)(const struct ppl_sim_file *file);
    /** Optional: runs at each open, and gives 0 or a refusal. */
    int (*open)(bool writable);
};

/** For a `read`: gives the bytes of @p content, which has @p length, that are asked for. */
static inline long ppl_sim_copy_out(void *bytes, size_t size, uint64_t offset, const void *content,
                                    uint64_t length)
{
    if (offset >= length)
        return 0;
    size_t given = length - offset < size ? (size_t)(length - offset) : size;
    memcpy(bytes, (const char *)content + offset, given);
    return (long)given;
}

/** Every slot is optional, and runs under the machine's lock. */
struct ppl_sim_part {
    /** A new machine has been set up, the first included: forget everything. */
    void (*reset)(void);

    /** Runs in a forked child, which has one thread. It is without the lock, and must not take it.
     */
    void (*forked)(void);

    /** Its lasting files on this machine, by @p index from 0; NULL after the last. Their paths make
     * the folders. */
    const struct ppl_sim_file *(*file)(size_t index);

    /** Adds the points at which the next work of @p task must pause. */
    void (*plan)(struct ppl_sim_task *task, struct ppl_sim_goals *goals);

    /** @p task does @p work. Its totals and the virtual clock move just after this. */
    void (*count)(struct ppl_sim_task *task, const struct ppl_sim_totals *work);

    /** Delivers one thing that is due on the calling thread, releasing the lock for it; or false.
     */
    bool (*deliver)(struct ppl_sim_task *self);
};

/** At file scope: makes @p part, a const struct ppl_sim_part, join every machine. */
#define PPL_SIM_JOIN(part)                               \
    static const struct ppl_sim_part *const part##_entry \
        __attribute__((used, section("ppl_sim_parts"))) = &(part)

/* The linker gathers the entries, so they are there before any constructor runs. */
extern const struct ppl_sim_part *const __start_ppl_sim_parts[] PPL_HIDDEN;
extern const struct ppl_sim_part *const __stop_ppl_sim_parts[] PPL_HIDDEN;

#define PPL_SIM_EACH_PART(part)                                            \
    for (const struct ppl_sim_part *const *(part) = __start_ppl_sim_parts; \
         (part) < __stop_ppl_sim_parts; (part)++)

#endif
