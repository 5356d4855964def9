/* papillon capture */
#include "cli/support/base.h"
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
#include <unistd.h>

static const char help[] =
    "Usage: papillon capture DIR\n"
    "\n"
    "Saves a POWER9 node's sensor image and power cap in DIR, which is made if need be and must\n"
    "not hold a capture yet. With PAPILLON_SYSROOT=DIR, programs then read them on any machine.\n";

#define OPAL "sys/firmware/opal/"
#define IMAGE "exports/occ_inband_sensors"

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
        length = papillon_read_opal_file(IMAGE, image, LARGEST_IMAGE + 1);
        is_steady = length >= 0 &&
                    papillon_read_opal_file(IMAGE, again, LARGEST_IMAGE + 1) == length &&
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
    bool exists = access(path, F_OK) == 0;
    free(path);
    return exists;
}

static int capture(int argc, char **argv)
{
    if (cli_next_option(argc, argv, "", (const struct option[]){{0}}) != -1)
        return CLI_USAGE;
    if (argc - optind != 1 || !*argv[optind])
        return cli_usage_error("name one folder to save the node in");
    const char *folder = argv[optind];
    if (holds(folder, OPAL) || holds(folder, MANIFEST_NAME))
        return cli_fail("%s already holds a capture; remove it or name another folder", folder);

    char *image = cli_allocate(LARGEST_IMAGE + 1, 1), *manifest = manifest_text();
    long length = read_image(image);
    bool is_saved = length >= 0 && save(folder, "", MANIFEST_NAME, manifest, strlen(manifest)) &&
                    save(folder, OPAL, IMAGE, image, (size_t)length) && save_cap(folder);
    free(manifest);
    free(image);
    if (!is_saved)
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
    .summary = "save a POWER9 node's sensors and power cap, for replay",
    .help = help,
    .run = capture,
};
