/* Stands in for libFuzzer with any compiler: runs a target once on each file that it is given. */
#include "fuzz.h"

#include <err.h>
#include <sys/stat.h>

static void replay(const char *path)
{
    struct stat status;
    FILE *file = fopen(path, "rb");
    if (!file || fstat(fileno(file), &status) != 0)
        err(EXIT_FAILURE, "cannot open %s", path);
    /* Of the exact size, so that a sanitizer sees a read past the end. */
    size_t size = (size_t)status.st_size;
    uint8_t *data = malloc(size ? size : 1);
    if (!data || fread(data, 1, size, file) != size)
        err(EXIT_FAILURE, "cannot read %s", path);
    fclose(file);
    fprintf(stderr, "%s\n", path);
    LLVMFuzzerTestOneInput(data, size);
    free(data);
}

int main(int argc, char **argv)
{
    if (argc < 2)
        errx(2, "usage: %s INPUT...", argv[0]);
    for (int i = 1; i < argc; i++)
        replay(argv[i]);
    return EXIT_SUCCESS;
}
