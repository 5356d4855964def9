/* papillon-occ-blockgen: runs a node of OCCs through a script and saves what they wrote. */
#include "occ_blockgen/blockgen.h"

#include <err.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { USAGE_ERROR = 2 };

static struct ppl_blockgen node;
static struct ppl_blockgen_setup setup;
static unsigned chosen_occ;
static struct ppl_blockgen_sensor *chosen_sensor;

static void set_firmware(const char *name, double number)
{
    (void)number;
    int firmware = ppl_blockgen_find_firmware(name);
    if (firmware < 0)
        errx(USAGE_ERROR, "no firmware is called '%s'; use op920, master or p10", name);
    setup.chip.firmware = (enum ppl_blockgen_firmware)firmware;
}

static void choose_sensor(const char *name, double number)
{
    (void)number;
    chosen_sensor = ppl_blockgen_occ_find(&node.occs[chosen_occ], name);
    if (!chosen_sensor)
        errx(USAGE_ERROR, "OCC %u has no sensor '%s'; values=- lists them", chosen_occ, name);
}

static struct ppl_blockgen_sensor *sensor(void)
{
    if (!chosen_sensor)
        errx(USAGE_ERROR, "no sensor is chosen; put sensor=NAME first");
    return chosen_sensor;
}

static FILE *open_output(const char *path)
{
    FILE *file = strcmp(path, "-") == 0 ? stdout : fopen(path, "w");
    if (!file)
        err(EXIT_FAILURE, "cannot create %s", path);
    return file;
}

static void close_output(FILE *file, const char *path)
{
    if (ferror(file) || (file == stdout ? fflush(file) : fclose(file)) != 0)
        err(EXIT_FAILURE, "cannot write %s", path);
}

static void save_image(const char *path, double number)
{
    (void)number;
    FILE *file = open_output(path);
    fwrite(node.image, 1, ppl_blockgen_size(&node), file);
    close_output(file, path);
}

static void save_values(const char *path, double number)
{
    (void)number;
    FILE *file = open_output(path);
    fputs("occ\tname\ttimestamp\tsample\taccumulator\tupdate_tag\n", file);
    for (unsigned occ = 0; occ < node.occ_count; occ++) {
        for (unsigned i = 0; i < node.occs[occ].sensor_count; i++) {
            const struct ppl_blockgen_sensor *each = &node.occs[occ].sensors[i];
            const struct ppl_blockgen_totals *totals = &each->published;
            fprintf(file, "%u\t%s\t%" PRIu64 "\t%u\t%" PRIu64 "\t", occ, each->name,
                    totals->timestamp, totals->sample, totals->accumulator);
            fprintf(file, ppl_blockgen_is_counter(each) ? "-\n" : "%" PRIu32 "\n", totals->tag);
        }
    }
    close_output(file, path);
}

static unsigned existing_occ(double number)
{
    if (number >= setup.occ_count)
        errx(USAGE_ERROR, "there is no OCC %g; raise occs=N", number);
    return (unsigned)number;
}

#define ACTION(function, statement)                       \
    static void function(const char *text, double number) \
    {                                                     \
        (void)text;                                       \
        statement;                                        \
    }

ACTION(set_occs, setup.occ_count = (unsigned)number)
ACTION(set_master, setup.master = existing_occ(number))
ACTION(set_absent, setup.chip.absent_cores = (uint32_t)number)
ACTION(set_uptime, setup.uptime_ns = (uint64_t)(number * 1e9))
ACTION(run, ppl_blockgen_run(&node, (uint64_t)(number * 1e9)))
ACTION(set_load, node.load = number)
ACTION(set_cap, node.cap = (unsigned)number)
ACTION(choose_occ, (chosen_occ = existing_occ(number), chosen_sensor = NULL))
ACTION(pin, (sensor()->level = number, sensor()->is_pinned = true))
ACTION(set_tag, sensor()->live.tag = (uint32_t)number)
ACTION(restart, ppl_blockgen_restart(&node, existing_occ(number)))
ACTION(freeze, node.occs[existing_occ(number)].is_frozen = true)
ACTION(resume, node.occs[existing_occ(number)].is_frozen = false)

static const struct word {
    const char *name, *argument;
    bool is_setup;
    double lowest, highest; /* both 0 if the argument is a text */
    void (*act)(const char *text, double number);
    const char *help;
} words[] = {
    {"firmware", "NAME", true, 0, 0, set_firmware, "op920 (default), master or p10"},
    {"occs", "N", true, 1, PPL_BLOCKGEN_MAX_OCCS, set_occs, "sockets (default 2)"},
    {"master", "OCC", true, 0, PPL_BLOCKGEN_MAX_OCCS - 1, set_master, "the one with PWRSYS"},
    {"absent", "MASK", true, 0, UINT32_MAX, set_absent, "a bit for each core that is missing"},
    {"uptime", "SECONDS", true, 0, 1e9, set_uptime, "spent idle before the script (default 3600)"},
    {"run", "SECONDS", false, 0, 1e8, run, "let time pass"},
    {"load", "SHARE", false, 0, 1, set_load, "from 0, idle, to 1"},
    {"cap", "WATTS", false, PPL_BLOCKGEN_MIN_CAP, PPL_BLOCKGEN_MAX_CAP, set_cap, "cap the power"},
    {"occ", "OCC", false, 0, PPL_BLOCKGEN_MAX_OCCS - 1, choose_occ, "where sensor= looks"},
    {"sensor", "NAME", false, 0, 0, choose_sensor, "choose the sensor for the next two"},
    {"pin", "RAW", false, 0, UINT16_MAX, pin, "hold its raw value"},
    {"tag", "N", false, 0, UINT32_MAX, set_tag, "set its update tag, to bring on a wrap"},
    {"restart", "OCC", false, 0, PPL_BLOCKGEN_MAX_OCCS - 1, restart, "restart an OCC"},
    {"freeze", "OCC", false, 0, PPL_BLOCKGEN_MAX_OCCS - 1, freeze, "stop it, even in mid-buffer"},
    {"resume", "OCC", false, 0, PPL_BLOCKGEN_MAX_OCCS - 1, resume, "let it go on"},
    {"image", "FILE", false, 0, 0, save_image, "save the sensor file as it is now"},
    {"values", "FILE", false, 0, 0, save_values, "save the last published raw values as TSV"},
};

static void print_usage(FILE *file)
{
    fputs("usage: papillon-occ-blockgen [SETTING=VALUE]... ACTION=VALUE...\n"
          "Writes simulated occ_inband_sensors images. A FILE of - is standard output.\n"
          "Example: papillon-occ-blockgen occs=4 load=1 run=10 image=busy.bin\n",
          file);
    for (size_t i = 0; i < PPL_COUNT_OF(words); i++) {
        const struct word *word = &words[i];
        if (i == 0 || word->is_setup != word[-1].is_setup)
            fputs(word->is_setup ? "\nSettings:\n" : "\nActions, in order:\n", file);
        fprintf(file, "  %s=%-*s %s\n", word->name, 16 - (int)strlen(word->name), word->argument,
                word->help);
    }
}

static const struct word *find_word(const char *argument)
{
    size_t length = strcspn(argument, "=");
    for (const struct word *word = words; word < words + PPL_COUNT_OF(words); word++) {
        if (argument[length] && !strncmp(word->name, argument, length) && !word->name[length])
            return word;
    }
    errx(USAGE_ERROR, "'%s' is no setting or action; see --help", argument);
}

static void perform(const struct word *word, const char *text)
{
    char *end;
    double number = strtod(text, &end);
    bool is_in_range = end != text && !*end && number >= word->lowest && number <= word->highest;
    if (word->highest > 0 && !is_in_range)
        errx(USAGE_ERROR, "%s takes a number from %.0f to %.0f, not '%s'", word->name, word->lowest,
             word->highest, text);
    word->act(text, number);
}

int main(int argc, char **argv)
{
    if (argc < 2 || strcmp(argv[1], "--help") == 0) {
        print_usage(argc < 2 ? stderr : stdout);
        return argc < 2 ? USAGE_ERROR : EXIT_SUCCESS;
    }
    setup = ppl_blockgen_default_setup;
    for (int i = 1; i < argc; i++) {
        const struct word *word = find_word(argv[i]);
        if (word->is_setup && node.occ_count > 0)
            errx(USAGE_ERROR, "%s is a setting; put it before the actions", word->name);
        if (!word->is_setup && node.occ_count == 0)
            ppl_blockgen_init(&node, &setup);
        perform(word, strchr(argv[i], '=') + 1);
    }
    return EXIT_SUCCESS;
}
