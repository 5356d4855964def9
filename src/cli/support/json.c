#include "cli/support/json.h"

#include "cli/support/base.h"
#include "cli/support/text.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

json_t *cli_json_text(const char *text)
{
    if (!text)
        return json_null();
    char *valid = cli_valid_text(text);
    json_t *string = cli_need(json_string(valid));
    free(valid);
    return string;
}

json_t *cli_json_number(double value)
{
    if (!isfinite(value))
        return json_null();
    bool is_integer = fabs(value) < 0x1p63 && value == trunc(value);
    return cli_need(is_integer ? json_integer((json_int_t)value) : json_real(value));
}

void cli_json_print(FILE *out, json_t *document)
{
    /* A failed write stays on the stream, for whoever closes it. */
    json_dumpf(cli_need(document), out, JSON_INDENT(2) | JSON_REAL_PRECISION(DBL_DIG));
    fputc('\n', out);
    json_decref(document);
}
