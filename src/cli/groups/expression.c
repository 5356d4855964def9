#include "cli/groups/expression.h"

#include "cli/support/base.h"
#include "cli/support/text.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

enum { MOST_DECIMALS = 18 };

struct names {
    expression_name *on_name;
    void *context;
};

static bool is_letter(char byte)
{
    return isalpha((unsigned char)byte) || byte == '_';
}

/* A hyphen that touches letters on both sides is part of a name such as page-faults. */
static size_t name_length(const char *at)
{
    size_t length = 0;
    while (isalnum((unsigned char)at[length]) || (at[length] && strchr("_:.=", at[length])) ||
           (at[length] == '-' && is_letter(at[length + 1])))
        length++;
    return length;
}

static const char *read_number(const char *at, struct ppl_formula *formula)
{
    char *end;
    double number = strtod(at, &end), scale = 1;
    for (unsigned char decimals = 0; end > at && decimals <= MOST_DECIMALS; decimals++) {
        double digits = round(number * scale);
        if (digits < 0x1p63 && digits / scale == number) {
            ppl_formula_append(formula,
                               (struct ppl_term){PPL_TERM_NUMBER, decimals, (uint64_t)digits});
            return end;
        }
        scale *= 10;
    }
    return NULL;
}

static const char *read_value(void *context, const char *at, struct ppl_formula *formula)
{
    if (at[0] == '-' && at[1] != '-') {
        ppl_formula_append(formula, (struct ppl_term){.kind = PPL_TERM_NUMBER});
        const char *end = read_value(context, at + 1, formula);
        ppl_formula_append(formula, (struct ppl_term){.kind = '-'});
        return end;
    }
    if (isdigit((unsigned char)*at) || *at == '.')
        return read_number(at, formula);
    bool is_in_braces = *at == '{';
    size_t length = is_in_braces ? strcspn(++at, "{}") : is_letter(*at) ? name_length(at) : 0;
    if (!length || (is_in_braces && at[length] != '}'))
        return NULL;
    const struct names *names = context;
    char *name = cli_print("%.*s", (int)length, at);
    names->on_name(names->context, cli_trim(name), is_in_braces, formula);
    free(name);
    return at + length + is_in_braces;
}

bool expression_compile(struct ppl_formula *formula, const char *text, expression_name *on_name,
                        void *context, struct ppl_formula_flaw *flaw)
{
    return ppl_formula_compile_with(formula, text, read_value, &(struct names){on_name, context},
                                    flaw);
}
