#include "sysroot.h"

#include <sys/wait.h>
#include <unistd.h>

enum { LARGEST_TEXT = 1 << 18 };

static char scratch[32];

static char *load(const char *path, char *text)
{
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    text[fread(text, 1, LARGEST_TEXT - 1, file)] = '\0';
    fclose(file);
    return text;
}

char *text_of(const char *path)
{
    static char text[LARGEST_TEXT];
    return load(path, text);
}

struct outcome shell(const char *format, ...)
{
    static char output[LARGEST_TEXT], errors[LARGEST_TEXT];
    char command[2048], line[sizeof command + 32];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(command, sizeof command, format, arguments);
    va_end(arguments);
    snprintf(line, sizeof line, "(%s) >.output 2>.errors", command);
    int status = system(line);
    return (struct outcome){WEXITSTATUS(status), load(".output", output), load(".errors", errors)};
}

int enter_scratch(void **state)
{
    strcpy(scratch, "/tmp/papillon-occ-XXXXXX");
    return !mkdtemp(scratch) || chdir(scratch) != 0 || setenv("PAPILLON_SYSROOT", "node", 1) != 0;
}

int leave_scratch(void **state)
{
    char command[64];
    PAPI_shutdown();
    snprintf(command, sizeof command, "rm -r %s", scratch);
    return chdir("/") != 0 || system(command) != 0;
}

void copy_capture(const char *folder)
{
    assert_int_equal(shell("cp -R '%s' node && chmod -R u+w node", folder).status, 0);
}

void copy_image(const char *path)
{
    assert_int_equal(shell("mkdir -p " OPAL "exports && cat '%s' >" IMAGE_PATH, path).status, 0);
}

void overwrite(const char *path, long offset, const void *bytes, size_t size)
{
    FILE *file = fopen(path, "r+");
    assert_non_null(file);
    assert_int_equal(fseek(file, offset, SEEK_SET), 0);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

void replay(void)
{
    assert_int_equal(PAPI_library_init(PAPI_VER_CURRENT), PAPI_VER_CURRENT);
}
