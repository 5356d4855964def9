#include "machine/descriptors.h"

#include "machine/faults.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <unistd.h>

enum { MAX_DESCRIPTORS = 8192 };

/* It is never sent, and tells our real descriptors from the program's. */
enum { MARK = SIGURG };

/* Entries never move, so a fork finds them whole whatever another thread is doing. */
static struct slot {
    struct ppl_sim_descriptor descriptor;
    bool is_open;
} slots[MAX_DESCRIPTORS];
static size_t slots_used;

int ppl_sim_descriptor_open(struct ppl_sim_descriptor descriptor)
{
    size_t i = 0;
    while (i < slots_used && slots[i].is_open)
        i++;
    if (i == MAX_DESCRIPTORS)
        return -ENFILE;
    descriptor.fd = eventfd(0, EFD_CLOEXEC);
    if (descriptor.fd < 0)
        return -errno;
    fcntl(descriptor.fd, F_SETSIG, MARK);
    ppl_sim_descriptor_forget(descriptor.fd);
    slots[i] = (struct slot){descriptor, true};
    slots_used += i == slots_used;
    PPL_SIM_HOLD(descriptors, 1);
    return descriptor.fd;
}

static struct slot *slot_of(int fd)
{
    for (size_t i = 0; i < slots_used; i++)
        if (slots[i].is_open && slots[i].descriptor.fd == fd)
            return &slots[i];
    return NULL;
}

const struct ppl_sim_descriptor *ppl_sim_descriptor(int fd)
{
    const struct slot *slot = slot_of(fd);
    return slot ? &slot->descriptor : NULL;
}

bool ppl_sim_descriptor_forget(int fd)
{
    struct slot *slot = slot_of(fd);
    if (!slot)
        return false;
    slot->is_open = false;
    PPL_SIM_HOLD(descriptors, -1);
    return true;
}

bool ppl_sim_descriptor_is_open(int fd)
{
    return fcntl(fd, F_GETSIG) == MARK;
}

void ppl_sim_descriptor_move(int fd, int copy)
{
    slot_of(fd)->descriptor.fd = copy;
    close(fd);
}

bool ppl_sim_descriptor_close(int fd)
{
    if (!ppl_sim_descriptor_forget(fd))
        return false;
    if (ppl_sim_descriptor_is_open(fd))
        close(fd);
    return true;
}

static void close_all(void)
{
    for (size_t i = 0; i < slots_used; i++)
        if (slots[i].is_open)
            ppl_sim_descriptor_close(slots[i].descriptor.fd);
    slots_used = 0;
}

static const struct ppl_sim_part descriptors_part = {.reset = close_all};
PPL_SIM_JOIN(descriptors_part);
