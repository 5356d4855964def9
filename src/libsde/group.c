/* Groups: who belongs to one, and its value. */
#include "libsde/number.h"

/* Groups are read by recursion, perhaps on a signal stack. */
enum { SDE_DEEPEST_GROUP = 64 };

struct sde_member {
    struct sde_event *event;
    uint32_t removals; /* the event's when it joined: another removal ends the membership */
};

/** Sections read it, so it is only appended to, and replaced whole when it is full. */
struct sde_members {
    struct sde_garbage garbage;
    size_t count, capacity;
    struct sde_member list[];
};

struct sde_group {
    struct sde_source source;
    uint32_t operation;
    uint64_t last_search;
    struct sde_members *members;
};

static bool has_left(const struct sde_member *member)
{
    return SDE_LOAD(member->event->removals) != member->removals;
}

static double as_double(struct sde_number number)
{
    return number.is_double ? sde_double_of(number.bits) : (double)(int64_t)number.bits;
}

static struct sde_number combine(uint32_t operation, struct sde_number a, struct sde_number b)
{
    if (a.is_absent || b.is_absent)
        return a.is_absent ? b : a;
    if (!a.is_double && !b.is_double) {
        if (operation == PAPI_SDE_SUM)
            return (struct sde_number){.bits = a.bits + b.bits};
        return ((int64_t)b.bits > (int64_t)a.bits) == (operation == PAPI_SDE_MAX) ? b : a;
    }
    double x = as_double(a), y = as_double(b), result = x + y;
    /* A NaN spoils an extreme as it does a sum, wherever it comes. */
    if (operation != PAPI_SDE_SUM && !__builtin_isunordered(x, y))
        result = (y > x) == (operation == PAPI_SDE_MAX) ? y : x;
    return (struct sde_number){.bits = sde_bits_of(result), .is_double = true};
}

static int read_members(struct sde_reading *reading, struct sde_source *source,
                        struct sde_number *number, int depth)
{
    if (depth == SDE_DEEPEST_GROUP) {
        reading->problem = "its groups nest more than 64 deep; its library has to flatten them";
        return SDE_EINVAL;
    }
    const struct sde_group *group = (const struct sde_group *)source;
    const struct sde_members *members = SDE_LOAD(group->members);
    *number = (struct sde_number){.is_absent = true};
    for (size_t i = 0, count = SDE_LOAD(members->count); i < count; i++) {
        const struct sde_member *member = &members->list[i];
        struct sde_source *behind = SDE_LOAD(member->event->source);
        if (has_left(member) || !behind || behind->kind->copy)
            continue;
        struct sde_number part;
        int status = sde_read_number(reading, behind, &part, depth + 1);
        if (status != SDE_OK)
            return status;
        *number = combine(group->operation, *number, part);
    }
    return SDE_OK;
}

static void drop_members(struct sde_source *source)
{
    const struct sde_members *members = ((struct sde_group *)source)->members;
    for (size_t i = 0; i < members->count; i++)
        ppl_sde_drop_event(members->list[i].event);
}

static void free_members(struct sde_source *source)
{
    free(((struct sde_group *)source)->members);
}

static const struct sde_kind group_kind = {
    .name = "group",
    .combine = read_members,
    .detached = drop_members,
    .destroy = free_members,
};

static struct sde_members *new_members(size_t capacity)
{
    struct sde_members *members = malloc(sizeof *members + capacity * sizeof members->list[0]);
    if (members)
        *members = (struct sde_members){.capacity = capacity};
    return members;
}

/* Also the time to let go of the members that have left. */
static bool make_room(struct sde_group *group)
{
    struct sde_members *old = group->members;
    if (old->count < old->capacity)
        return true;
    size_t staying = 0;
    for (size_t i = 0; i < old->count; i++)
        staying += !has_left(&old->list[i]);
    struct sde_members *members = new_members(2 * (staying + 1));
    if (!members)
        return false;
    for (size_t i = 0; i < old->count; i++) {
        if (has_left(&old->list[i]))
            ppl_sde_drop_event(old->list[i].event);
        else
            members->list[members->count++] = old->list[i];
    }
    SDE_STORE(group->members, members);
    ppl_sde_retire(&old->garbage, ppl_sde_free_garbage);
    return true;
}

static void append(struct sde_members *members, struct sde_event *event)
{
    event->holds++;
    members->list[members->count] = (struct sde_member){event, event->removals};
    SDE_STORE(members->count, members->count + 1);
}

/* Why @p event cannot go into the group @p outer, which may be NULL; or NULL if it can. */
static const char *obstacle(const struct sde_event *event, const struct sde_event *outer,
                            uint64_t search, int depth)
{
    if (event == outer)
        return "a group cannot contain itself";
    if (!event->source || event->source->kind != &group_kind)
        return NULL;
    if (depth == SDE_DEEPEST_GROUP)
        return "groups nest at most 64 deep";
    struct sde_group *group = (struct sde_group *)event->source;
    if (group->last_search == search)
        return NULL;
    group->last_search = search;

    const char *found = NULL;
    for (size_t i = 0; i < group->members->count && !found; i++)
        if (!has_left(&group->members->list[i]))
            found = obstacle(group->members->list[i].event, outer, search, depth + 1);
    return found;
}

static int found_group(struct sde_library *library, const char *name, uint32_t operation,
                       struct sde_event *first)
{
    struct sde_group *group = ppl_sde_new_source(&group_kind, sizeof *group, PAPI_SDE_INSTANT);
    struct sde_members *members = group ? new_members(4) : NULL;
    if (!members) {
        free(group);
        return sde_out_of_memory();
    }
    group->operation = operation;
    group->members = members;
    append(members, first);
    struct sde_source *attached;
    int status =
        ppl_sde_attach(library, name, &(struct sde_part){&group->source, ""}, 1, &attached);
    if (status != SDE_OK) {
        ppl_sde_drop_event(first);
        free(members);
        free(group);
    }
    return status;
}

static int add(struct sde_library *library, const char *name, const char *group_name,
               uint32_t operation)
{
    static uint64_t searches;
    struct sde_event *event = ppl_sde_event_of(library, name);
    const struct sde_event *outer = ppl_sde_event_of(library, group_name);
    struct sde_group *group = outer ? (struct sde_group *)outer->source : NULL;

    const char *problem;
    if (!event)
        problem = "it is not registered";
    else if (operation > PAPI_SDE_MIN)
        problem = "the operation is not PAPI_SDE_SUM, PAPI_SDE_MAX or PAPI_SDE_MIN";
    else if (group && group->source.kind != &group_kind)
        problem = "that is not a group";
    else if (group && group->operation != operation)
        problem = "the group was made with another operation";
    else
        problem = obstacle(event, outer, ++searches, 1);
    if (problem)
        return sde_fail(SDE_EINVAL, "cannot add %s to %s: %s", name, group_name, problem);

    if (!group)
        return found_group(library, group_name, operation, event);
    if (!make_room(group))
        return sde_out_of_memory();
    append(group->members, event);
    return SDE_OK;
}

int papi_sde_add_counter_to_group(papi_handle_t handle, const char *event_name,
                                  const char *group_name, uint32_t group_flags)
{
    int status;
    if (!ppl_sde_admit(handle, event_name, &status) || !ppl_sde_admit(handle, group_name, &status))
        return status;
    ppl_sde_lock();
    status = add(handle, event_name, group_name, group_flags);
    ppl_sde_unlock();
    return status;
}
