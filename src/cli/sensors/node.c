#include "cli/sensors/node.h"

#include "cli/sensors/manifest.h"
#include "cli/support/base.h"
#include "cli/support/events.h"
#include "cli/support/machine.h"

#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define COMPONENT "sensors_ppc"

static bool matches(const char *const *patterns, const char *name)
{
    for (const char *const *pattern = patterns; *pattern; pattern++) {
        if (strpbrk(*pattern, "*?[") ? fnmatch(*pattern, name, FNM_CASEFOLD) == 0
                                     : strcasestr(name, *pattern) != NULL)
            return true;
    }
    return !*patterns;
}

/* 0 if the sensor lacks the qualifier. */
static int code_of(const char *name, int occ, const char *qualifier)
{
    char *event = cli_print(COMPONENT ":::%s:occ=%d:%s", name, occ, qualifier);
    int code;
    int status = PAPI_event_name_to_code(event, &code);
    free(event);
    return status == PAPI_OK ? code : 0;
}

static struct sensor_socket *socket_of(struct sensor_node *node, int occ)
{
    if (node->socket_count > 0 && node->sockets[node->socket_count - 1].occ == occ)
        return &node->sockets[node->socket_count - 1];
    struct sensor_socket *socket = &node->sockets[node->socket_count++];
    *socket = (struct sensor_socket){.occ = occ, .set = PAPI_NULL};
    return PAPI_create_eventset(&socket->set) == PAPI_OK ? socket : NULL;
}

static bool add_sensor(struct sensor_node *node, const char *name, int occ, bool with_energy)
{
    int value = code_of(name, occ, "value");
    int energy = with_energy ? code_of(name, occ, "energy") : 0;
    struct sensor_socket *socket = socket_of(node, occ);
    if (!socket || PAPI_add_event(socket->set, value) != PAPI_OK ||
        (energy && PAPI_add_event(socket->set, energy) != PAPI_OK)) {
        cli_warn("%s", papillon_last_error());
        return false;
    }
    PAPI_event_info_t info;
    cli_describe_event(value, &info);
    socket->sensors = cli_resize(socket->sensors, socket->count + 1, sizeof *socket->sensors);
    socket->sensors[socket->count++] = (struct sensor){
        .name = cli_copy(name),
        .unit = cli_copy(info.units),
        .description = cli_copy(info.short_descr),
        .has_energy = energy != 0,
    };
    return true;
}

/* Every sensor has exactly one event that ends in :accumulator. */
static bool add_sensors(struct sensor_node *node, int component, const char *const *patterns,
                        bool with_energy)
{
    bool is_added = true;
    for (int code = cli_first_native(component); code && is_added; code = cli_next_event(code)) {
        const char *event = papillon_event_name(code) + strlen(COMPONENT ":::");
        if (strcmp(strrchr(event, ':'), ":accumulator") != 0)
            continue;
        char *name = cli_need(strndup(event, strcspn(event, ":")));
        int occ = event[strlen(name) + strlen(":occ=")] - '0';
        is_added = !matches(patterns, name) || add_sensor(node, name, occ, with_energy);
        free(name);
    }
    return is_added;
}

static void find_origin(struct sensor_node *node)
{
    node->origin = manifest_origin();
    node->notice = cli_origin_notice() ? cli_copy(cli_origin_notice()) : manifest_replay_notice();
}

static int find_component(struct sensor_node *node)
{
    int index = PAPI_get_component_index(COMPONENT);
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

bool sensor_node_open(struct sensor_node *node, const char *const *patterns, bool with_energy)
{
    int component = cli_start_library() ? find_component(node) : -1;
    if (component < 0 || !add_sensors(node, component, patterns, with_energy))
        return false;
    if (node->socket_count == 0) {
        cli_warn("no sensor matches '%s'; 'papillon sensors --all' lists them", patterns[0]);
        return false;
    }
    find_origin(node);
    /* A start that fails now is tried again, and reported, by each read. */
    for (size_t i = 0; i < node->socket_count; i++)
        node->sockets[i].is_started = PAPI_start(node->sockets[i].set) == PAPI_OK;
    return true;
}

void sensor_node_close(struct sensor_node *node)
{
    EACH_SOCKET(socket, node)
    {
        for (size_t i = 0; i < socket->count; i++) {
            free(socket->sensors[i].name);
            free(socket->sensors[i].unit);
            free(socket->sensors[i].description);
        }
        free(socket->sensors);
    }
    free(node->notice);
}

static struct sensor_reading reading_of(const struct sensor_node *node, long long bits,
                                        papillon_quality_t quality)
{
    struct sensor_reading reading = {.value = (double)bits, .quality = quality};
    if (quality.is_double)
        memcpy(&reading.value, &bits, sizeof bits);
    if (quality.status == PAPILLON_ABSENT)
        reading.value = NAN;
    reading.quality.origin = node->origin;
    return reading;
}

static void remember(struct sensor *sensor)
{
    if (sensor->history_length == SENSOR_HISTORY)
        memmove(sensor->history, sensor->history + 1, --sensor->history_length * sizeof(double));
    sensor->history[sensor->history_length++] = sensor->now.value;
}

static bool read_socket(const struct sensor_node *node, struct sensor_socket *socket)
{
    long long *values = cli_allocate(2 * socket->count, sizeof *values);
    papillon_quality_t *qualities = cli_allocate(2 * socket->count, sizeof *qualities);
    socket->is_started = socket->is_started || PAPI_start(socket->set) == PAPI_OK;
    bool is_read = socket->is_started && PAPI_read(socket->set, values) == PAPI_OK &&
                   papillon_get_quality(socket->set, qualities) == PAPI_OK;
    for (size_t i = 0, next = 0; i < socket->count && is_read; i++) {
        struct sensor *sensor = &socket->sensors[i];
        sensor->now = reading_of(node, values[next], qualities[next]);
        next++;
        remember(sensor);
        if (sensor->has_energy) {
            sensor->energy = reading_of(node, values[next], qualities[next]);
            sensor->energy.value /= 1e6;
            next++;
        }
    }
    free(qualities);
    free(values);
    return is_read;
}

bool sensor_node_read(struct sensor_node *node)
{
    bool is_whole = true;
    clock_gettime(CLOCK_REALTIME, &node->read_at);
    for (size_t i = 0; i < node->socket_count; i++) {
        node->sockets[i].has_values = read_socket(node, &node->sockets[i]);
        if (!node->sockets[i].has_values) {
            cli_warn("%s", papillon_last_error());
            is_whole = false;
        }
    }
    return is_whole;
}

bool sensor_is_shown(const struct sensor_node *node, const struct sensor_socket *socket,
                     const struct sensor *sensor)
{
    return socket->has_values && (node->with_absent || !isnan(sensor->now.value));
}
