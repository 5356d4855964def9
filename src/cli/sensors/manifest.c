#include "cli/sensors/manifest.h"

#include "cli/support/base.h"
#include "cli/support/json.h"

#include <stdlib.h>
#include <string.h>

struct timestamp timestamp_of(struct timespec time)
{
    struct timestamp stamp;
    struct tm parts;
    size_t length =
        strftime(stamp.text, sizeof stamp.text, "%FT%T", gmtime_r(&time.tv_sec, &parts));
    snprintf(stamp.text + length, sizeof stamp.text - length, ".%03ldZ", time.tv_nsec / 1000000);
    return stamp;
}

const char *manifest_origin_name(papillon_origin_t origin)
{
    return origin == PAPILLON_MEASURED ? "measured" : "simulated";
}

char *manifest_text(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    json_t *manifest = cli_need(json_pack("{si ss ss}", "format", 1, "origin",
                                          manifest_origin_name(manifest_origin()), "time",
                                          timestamp_of(now).text));
    char *compact = cli_need(json_dumps(manifest, 0));
    char *text = cli_print("%s\n", compact);
    free(compact);
    json_decref(manifest);
    return text;
}

const char *manifest_replayed_folder(void)
{
    const char *folder = secure_getenv("PAPILLON_SYSROOT");
    return papillon_origin() == PAPILLON_MEASURED && folder && *folder ? folder : NULL;
}

papillon_origin_t manifest_origin(void)
{
    const char *folder = manifest_replayed_folder();
    if (!folder)
        return papillon_origin() == PAPILLON_MEASURED ? PAPILLON_MEASURED : PAPILLON_SIMULATED;
    /* A tree that was copied by other means has no manifest. */
    char *path = cli_print("%s/" MANIFEST_NAME, folder);
    json_t *manifest = json_load_file(path, 0, NULL);
    const char *origin = json_string_value(json_object_get(manifest, "origin"));
    bool is_simulated = origin && strcmp(origin, manifest_origin_name(PAPILLON_SIMULATED)) == 0;
    json_decref(manifest);
    free(path);
    return is_simulated ? PAPILLON_SIMULATED : PAPILLON_MEASURED;
}

char *manifest_replay_notice(void)
{
    const char *folder = manifest_replayed_folder();
    if (!folder)
        return NULL;
    if (manifest_origin() == PAPILLON_MEASURED)
        return cli_print("replay of %s", folder);
    return cli_print("replay of the simulated node in %s: these values are not measurements",
                     folder);
}
