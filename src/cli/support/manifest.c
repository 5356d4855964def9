#include "cli/support/manifest.h"

#include "cli/support/base.h"
#include "cli/support/units.h"
#include "common/quality.h"

#include <fcntl.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

char *manifest_text(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return cli_print("{\"format\": 1, \"origin\": \"%s\", \"time\": \"%s\"}\n",
                     ppl_origin_names[manifest_origin()], cli_timestamp(now).text);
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
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC); /* never waiting for a FIFO */
    json_t *manifest = fd < 0 ? NULL : json_loadfd(fd, 0, NULL);
    if (fd >= 0)
        close(fd);
    const char *origin = json_string_value(json_object_get(manifest, "origin"));
    bool is_simulated = origin && strcmp(origin, ppl_origin_names[PAPILLON_SIMULATED]) == 0;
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
