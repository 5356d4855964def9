#include "sysroot.h"

#include <sys/stat.h>
#include <unistd.h>

int enter_empty_folder(void **state)
{
    event_prefix = SENSORS;
    return empty_the_folder(state) || mkdir("work", 0700) || chdir("work") ||
           setenv("PAPILLON_SYSROOT", "node", 1);
}

char *file_text(const char *path)
{
    static char *text;
    free(text);
    return text = read_whole(path);
}

void copy_capture(const char *folder)
{
    assert_runs("cp -R '%s' node && chmod -R u+w node", folder);
}

void copy_image(const char *path)
{
    assert_runs("mkdir -p " OPAL "exports && cat '%s' >" IMAGE_PATH, path);
}

void overwrite(const char *path, long offset, const void *bytes, size_t size)
{
    FILE *file = fopen(path, "r+");
    assert_non_null(file);
    assert_int_equal(fseek(file, offset, SEEK_SET), 0);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}
