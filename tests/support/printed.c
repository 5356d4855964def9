#include "printed.h"

json_t *out_json(void)
{
    static json_t *parsed;
    static unsigned parsed_command;
    json_error_t error;
    if (!parsed || parsed_command != last.number) {
        json_decref(parsed);
        parsed_command = last.number;
        if (!(parsed = json_loads(last.out, 0, &error)))
            fail_msg("%s in: %s", error.text, last.out);
    }
    return parsed;
}

const char *text_of(json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "(none)";
}

json_t *named(const char *list, const char *name)
{
    json_t *items = json_object_get(out_json(), list);
    for (size_t i = 0; i < json_array_size(items); i++)
        if (!strcmp(text_of(json_array_get(items, i), "name"), name))
            return json_array_get(items, i);
    return NULL;
}

double value_of(const char *event)
{
    json_t *value = json_object_get(named("events", event), "value");
    if (!json_is_number(value))
        fail_msg("no value for %s in: %s", event, last.out);
    return json_number_value(value);
}

json_t *at(const char *format, ...)
{
    char path[512], *rest;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(path, sizeof path, format, arguments);
    va_end(arguments);
    json_t *value = out_json();
    for (char *key = strtok_r(path, "/", &rest); key; key = strtok_r(NULL, "/", &rest))
        value = json_is_array(value) ? json_array_get(value, strtoul(key, NULL, 10))
                                     : json_object_get(value, key);
    return value;
}

const char *spelling(json_t *value)
{
    static char number[32];
    if (json_is_string(value))
        return json_string_value(value);
    snprintf(number, sizeof number, "%.12g", json_number_value(value));
    return json_is_number(value) ? number
           : json_is_null(value) ? "null"
           : value               ? "(more)"
                                 : "(none)";
}
