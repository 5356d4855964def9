#include "cli/events/formula.h"

#include "cli/support/base.h"

#include <stdlib.h>
#include <string.h>

enum binding { SUM, PRODUCT, ATOM };

struct term {
    char *text;
    enum binding binding;
};

static struct term atom(const char *text)
{
    return (struct term){cli_copy(text), ATOM};
}

static struct term clock_rate(void)
{
    return atom("(cycles per second)");
}

/* Takes over both terms. Operators group to the left. */
static struct term join(struct term left, char sign, struct term right)
{
    enum binding binding = sign == '+' || sign == '-' ? SUM : PRODUCT;
    bool wrap_left = left.binding < binding, wrap_right = right.binding <= binding;
    char *text =
        cli_print("%s%s%s %c %s%s%s", wrap_left ? "(" : "", left.text, wrap_left ? ")" : "", sign,
                  wrap_right ? "(" : "", right.text, wrap_right ? ")" : "");
    free(left.text);
    free(right.text);
    return (struct term){text, binding};
}

static struct term chain(const PAPI_event_info_t *info, unsigned first, char sign)
{
    struct term term = atom(info->name[first]);
    for (unsigned i = first + 1; i < info->count; i++)
        term = join(term, sign, atom(info->name[i]));
    return term;
}

static struct term operand(const PAPI_event_info_t *info, const char *token)
{
    unsigned long index = token[0] == 'N' ? strtoul(token + 1, NULL, 10) : info->count;
    if (index < info->count)
        return atom(info->name[index]);
    return token[0] == '#' ? clock_rate() : atom(token);
}

static char *from_postfix(const PAPI_event_info_t *info)
{
    struct term stack[sizeof info->postfix / 2];
    size_t depth = 0;
    char *tokens = cli_copy(info->postfix), *rest;
    for (char *token = strtok_r(tokens, "|", &rest); token; token = strtok_r(NULL, "|", &rest)) {
        if (strchr("+-*/", token[0]) && depth >= 2) {
            depth--;
            stack[depth - 1] = join(stack[depth - 1], token[0], stack[depth]);
        } else {
            stack[depth++] = operand(info, token);
        }
    }
    free(tokens);
    bool is_whole = depth == 1 && strlen(info->postfix) < sizeof info->postfix - 1;
    char *text = is_whole ? cli_copy(stack[0].text) : cli_print("%s... (postfix)", info->postfix);
    while (depth > 0)
        free(stack[--depth].text);
    return text;
}

char *cli_formula_text(const PAPI_event_info_t *info)
{
    const char *kind = info->derived;
    if (!strcmp(kind, "DERIVED_POSTFIX"))
        return from_postfix(info);
    if (!strcmp(kind, "DERIVED_ADD"))
        return chain(info, 0, '+').text;
    if (!strcmp(kind, "DERIVED_SUB"))
        return chain(info, 0, '-').text;
    if (!strcmp(kind, "DERIVED_PS") || !strcmp(kind, "DERIVED_ADD_PS")) {
        struct term count = strstr(kind, "ADD") ? chain(info, 1, '+') : atom(info->name[1]);
        return join(join(count, '*', clock_rate()), '/', atom(info->name[0])).text;
    }
    return cli_copy(info->name[0]);
}
