/* The utilities that describe the library itself. */
#include "utilities/utility.h"

static int version(int argc, char **argv)
{
    utility_read_flag(argc, argv, "");
    utility_print_version("PAPI Version: ");
    return CLI_OK;
}

static int error_codes(int argc, char **argv)
{
    utility_read_flag(argc, argv, "");
    utility_print_version("For PAPI Version: ");
    utility_rule('-');
    int code = 0;
    for (; PAPI_strerror(code); code--)
        printf("Error code %4d: %s\n", code, PAPI_strerror(code));
    printf("There are %d error codes defined\n", -code);
    return CLI_OK;
}

const struct cli_command utility_version = {
    "papi_version", "print the version of the interface",
    "Usage: papi_version\n\nPrints the version of PAPI that the library implements.\n", version};

const struct cli_command utility_error_codes = {
    "papi_error_codes", "list the error codes",
    "Usage: papi_error_codes\n\nLists the error codes with their phrases.\n", error_codes};
