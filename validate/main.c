#include "checks.h"

int main(int argc, char **argv)
{
    return cli_dispatch(&validate_command, validate_command.name, argc, argv);
}
