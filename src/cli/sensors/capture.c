/* papillon capture */
#include "cli/sensors/node_files.h"
#include "cli/sensors/occ.h"
#include "cli/support/machine.h"
#include "cli/support/manifest.h"
#include "cli/support/options.h"
#include "cli/support/output.h"
#include "cli/support/text.h"

#include <errno.h>
#include <papi.h>
#include <papillon_occ.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char help[] =
    "Usage: papillon capture [--all] DIR\n"
    "\n"
    "Saves the files behind the node's sensors and statistics in DIR, which is made if need be\n"
    "and must not hold a capture yet. With PAPILLON_SYSROOT=DIR, programs then read them on any\n"
    "machine. Of a POWER9 node it saves the sensor image and the power cap.\n"
    "\n"
    "  -a, --all  on POWER9, save the files of the other components too\n";

#define OPAL "sys/firmware/opal/"

enum { LARGEST_IMAGE = 8 * 153600, ATTEMPTS = 20 };

static const char *const cap_files[] = {
    "powercap/system-powercap/powercap-min",
    "powercap/system-powercap/powercap-max",
    "powercap/system-powercap/powercap-current",
};

/* The OCCs write while the file is read. Two equal copies in a row show it at one instant. */
static long read_image(char *image)
{
    char *again = cli_allocate(LARGEST_IMAGE + 1, 1);
    long length = 0;
    bool is_steady = false;
    for (int i = 0; i < ATTEMPTS && length >= 0 && !is_steady; i++) {
        length = papillon_read_opal_file(OCC_IMAGE, image, LARGEST_IMAGE + 1);
        is_steady = length >= 0 &&
                    papillon_read_opal_file(OCC_IMAGE, again, LARGEST_IMAGE + 1) == length &&
                    memcmp(image, again, (size_t)length) == 0;
    }
    free(again);
    if (length < 0)
        cli_warn("%s", papillon_last_error());
    else if (length > LARGEST_IMAGE)
        cli_warn("the sensor file is larger than the blocks of 8 OCCs, so it is no sensor image");
    else if (!is_steady)
        cli_warn("the sensor file changed during each of %d copies; try again", ATTEMPTS);
    return is_steady && length <= LARGEST_IMAGE ? length : -1;
}

static bool make_parents(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        bool is_there = mkdir(path, ACCESSPERMS) == 0 || errno == EEXIST;
        if (!is_there)
            cli_warn("cannot make the folder %s: %s", path, strerror(errno));
        *slash = '/';
        if (!is_there)
            return false;
    }
    return true;
}

static bool save(const char *folder, const char *prefix, const char *name, const char *bytes,
                 size_t length)
{
    char *path = cli_print("%s/%s%s", folder, prefix, name);
    struct cli_output output;
    bool is_saved = make_parents(path) && cli_output_open(&output, path);
    if (is_saved) {
        fwrite(bytes, 1, length, output.stream);
        is_saved = cli_output_commit(&output);
    }
    free(path);
    return is_saved;
}

/* A node whose cap cannot be read is still worth capturing. */
static bool save_cap(const char *folder)
{
    char texts[CLI_COUNT_OF(cap_files)][32];
    long lengths[CLI_COUNT_OF(cap_files)];
    for (size_t i = 0; i < CLI_COUNT_OF(cap_files); i++) {
        lengths[i] = papillon_read_opal_file(cap_files[i], texts[i], sizeof texts[i]);
        if (lengths[i] < 0) {
            cli_warn("leaving out the power cap: %s",
                     lengths[i] == PAPI_ENOSUPP ? "this node has none" : papillon_last_error());
            return true;
        }
    }
    for (size_t i = 0; i < CLI_COUNT_OF(cap_files); i++) {
        if (!save(folder, OPAL, cap_files[i], texts[i], (size_t)lengths[i]))
            return false;
    }
    return true;
}

static bool holds(const char *folder, const char *name)
{
    char *path = cli_print("%s/%s", folder, name);
    struct stat status;
    bool exists = lstat(path, &status) == 0;
    free(path);
    return exists;
}

/* It is saved all the same, since that is how a fault reaches those who can mend it. */
static void warn_if_corrupt(void)
{
    struct occ_sensors occs = {.result = result_new(RESULT_OF_SENSORS)};
    if (cli_start_library() && (!occ_sensors_open(&occs, (const char *[]){NULL}, false) ||
                                !occ_sensors_read(&occs) || occs.is_partial))
        cli_warn("the sensor image is corrupt, and was saved as it is");
    result_free(occs.result);
}

static bool save_manifest(const char *folder)
{
    char *manifest = manifest_text();
    bool is_saved = save(folder, "", MANIFEST_NAME, manifest, strlen(manifest));
    free(manifest);
    return is_saved;
}

static bool save_occs(const char *folder)
{
    char *image = cli_allocate(LARGEST_IMAGE + 1, 1);
    long length = read_image(image);
    bool is_saved = length >= 0 && save_manifest(folder) &&
                    save(folder, OPAL, OCC_IMAGE, image, (size_t)length) && save_cap(folder);
    free(image);
    if (is_saved)
        warn_if_corrupt();
    return is_saved;
}

static void warn_of_gpus(void)
{
    int index =
        !manifest_replayed_folder() && cli_start_library() ? PAPI_get_component_index("nvml") : -1;
    if (index >= 0 && !PAPI_get_component_info(index)->disabled)
        cli_warn("leaving out nvml: NVIDIA's GPUs are read through a library, not from files");
}

static bool save_meters(const char *folder, bool is_alone)
{
    struct node_files files;
    bool is_saved = node_files_read(&files);
    if (is_saved && is_alone && files.count == 0) {
        cli_warn("%s has no sensors or statistics that this user may read, so nothing was saved",
                 manifest_replayed_folder() ? manifest_replayed_folder() : "this machine");
        is_saved = false;
    }
    is_saved = is_saved && (!is_alone || save_manifest(folder));
    for (size_t i = 0; i < files.count && is_saved; i++)
        is_saved = save(folder, "", files.each[i].path + strlen("/"), files.each[i].bytes,
                        files.each[i].length);
    node_files_free(&files);
    if (is_saved)
        warn_of_gpus();
    return is_saved;
}

static int capture(int argc, char **argv)
{
    static const struct option options[] = {{"all", no_argument, NULL, 'a'}, {0}};
    bool has_occs = occ_is_present(), with_meters = !has_occs;
    for (int option; (option = cli_next_option(argc, argv, "a", options)) != -1; with_meters = true)
        if (option != 'a')
            return CLI_USAGE;
    if (argc - optind != 1 || !*argv[optind])
        return cli_usage_error("name one folder to save the node in");
    const char *folder = argv[optind];
    if (holds(folder, OPAL) || holds(folder, MANIFEST_NAME) ||
        (with_meters && (holds(folder, "sys") || holds(folder, "proc"))))
        return cli_fail("%s already holds a capture; remove it or name another folder", folder);

    if ((has_occs && !save_occs(folder)) || (with_meters && !save_meters(folder, !has_occs)))
        return CLI_FAILURE;
    char *word = cli_shell_text((char *[]){argv[optind], NULL});
    printf("Saved %s node. To replay it: PAPILLON_SYSROOT=",
           manifest_origin() == PAPILLON_MEASURED ? "the" : "the simulated");
    cli_put_text(stdout, word);
    puts(" papillon sensors");
    free(word);
    return CLI_OK;
}

const struct cli_command cli_capture_command = {
    .name = "capture",
    .summary = "save the node's sensors and statistics, for replay",
    .help = help,
    .run = capture,
};
