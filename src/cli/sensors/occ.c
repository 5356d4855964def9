#include "cli/sensors/occ.h"

#include "cli/sensors/choice.h"
#include "cli/support/events.h"

#include <papillon_occ.h>
#include <stdlib.h>

bool occ_is_present(void)
{
    char first;
    return papillon_read_opal_file(OCC_IMAGE, &first, 1) != PAPI_ENOSUPP;
}

/* 0 if the sensor lacks the qualifier. */
static int code_of(const char *name, int occ, const char *qualifier)
{
    char *event = cli_print(OCC_COMPONENT ":::%s:occ=%d:%s", name, occ, qualifier);
    int code;
    int status = PAPI_event_name_to_code(event, &code);
    free(event);
    return status == PAPI_OK ? code : 0;
}

static struct sensor_socket *socket_of(struct occ_sensors *node, int occ)
{
    if (node->socket_count > 0 && node->sockets[node->socket_count - 1].occ == occ)
        return &node->sockets[node->socket_count - 1];
    struct sensor_socket *socket = &node->sockets[node->socket_count++];
    *socket = (struct sensor_socket){occ, PAPI_NULL, .first = node->result->quantity_count};
    return PAPI_create_eventset(&socket->set) == PAPI_OK ? socket : NULL;
}

/* NULL, with a message. */
static struct quantity *add_event(struct occ_sensors *node, enum role role, const char *name,
                                  int occ, int code)
{
    struct sensor_socket *socket = socket_of(node, occ);
    if (!socket || PAPI_add_event(socket->set, code) != PAPI_OK) {
        cli_warn("%s", papillon_last_error());
        return NULL;
    }
    PAPI_event_info_t info;
    cli_describe_event(code, &info);
    struct quantity *quantity = result_add(node->result, role, name, info.units);
    quantity->description = cli_copy(info.short_descr);
    quantity->is_level = role == ROLE_EVENT;
    quantity->occ = occ;
    papillon_get_scope(code, &quantity->scope);
    socket->count++;
    return quantity;
}

static bool add_sensor(struct occ_sensors *node, const char *name, int occ, bool with_energy)
{
    struct quantity *sensor = add_event(node, ROLE_EVENT, name, occ, code_of(name, occ, "value"));
    int energy = with_energy ? code_of(name, occ, "energy") : 0;
    return sensor &&
           (!energy || (sensor->energy = add_event(node, ROLE_OPERAND, name, occ, energy)));
}

/* Every sensor has exactly one event that ends in :accumulator. */
static bool add_sensors(struct occ_sensors *node, int component, const char *const *patterns,
                        bool with_energy)
{
    bool is_added = true;
    for (int code = cli_first_native(component); code && is_added; code = cli_next_event(code)) {
        const char *event = papillon_event_name(code) + strlen(OCC_COMPONENT ":::");
        if (strcmp(strrchr(event, ':'), ":accumulator") != 0)
            continue;
        char *name = cli_need(strndup(event, strcspn(event, ":")));
        int occ = event[strlen(name) + strlen(":occ=")] - '0';
        is_added = !sensor_matches(patterns, name) || add_sensor(node, name, occ, with_energy);
        free(name);
    }
    return is_added;
}

static int find_component(struct occ_sensors *node)
{
    int index = PAPI_get_component_index(OCC_COMPONENT);
    const PAPI_component_info_t *info = index >= 0 ? PAPI_get_component_info(index) : NULL;
    if (!info)
        cli_warn("this machine has no OCC sensors; try 'papillon --sim power9 sensors'");
    else if (info->disabled)
        cli_warn("%s", info->disabled_reason);
    else if (info->partially_disabled)
        cli_warn("%s", info->partially_disabled_reason);
    node->is_partial = info && info->partially_disabled;
    return info && !info->disabled ? index : -1;
}

bool occ_sensors_open(struct occ_sensors *node, const char *const *patterns, bool with_energy)
{
    int component = find_component(node);
    if (component < 0 || !add_sensors(node, component, patterns, with_energy))
        return false;
    if (node->socket_count == 0) {
        cli_warn("no sensor matches '%s'; 'papillon sensors --all' lists them", patterns[0]);
        return false;
    }
    /* A start that fails now is tried again, and reported, by each read. */
    for (size_t i = 0; i < node->socket_count; i++)
        node->sockets[i].is_started = PAPI_start(node->sockets[i].set) == PAPI_OK;
    return true;
}

static bool read_socket(struct result *result, struct place *moment, struct sensor_socket *socket)
{
    long long *values = cli_allocate(socket->count, sizeof *values);
    papillon_quality_t *qualities = cli_allocate(socket->count, sizeof *qualities);
    socket->is_started = socket->is_started || PAPI_start(socket->set) == PAPI_OK;
    bool is_read = socket->is_started && PAPI_read(socket->set, values) == PAPI_OK &&
                   papillon_get_quality(socket->set, qualities) == PAPI_OK;
    for (size_t i = 0; i < socket->count; i++) {
        struct quantity *sensor = result->quantities[socket->first + i];
        free(sensor->error);
        sensor->error = is_read ? NULL : cli_copy(papillon_last_error());
        qualities[i].origin = result->origin;
        if (is_read)
            place_put(moment, sensor, cli_amount(values[i], &qualities[i], false), qualities[i]);
    }
    if (!is_read)
        cli_warn("%s", papillon_last_error());
    free(qualities);
    free(values);
    return is_read;
}

bool occ_sensors_read(struct occ_sensors *node)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    struct place *moment = result_moment(node->result, now);
    bool is_whole = true;
    for (size_t i = 0; i < node->socket_count; i++)
        is_whole &= read_socket(node->result, moment, &node->sockets[i]);
    return is_whole;
}
