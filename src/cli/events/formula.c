#include "cli/events/formula.h"

#include "cli/support/base.h"

#include <stdlib.h>

enum binding { SUM, PRODUCT, ATOM };

struct term {
    char *text;
    enum binding binding;
};

/* Takes over both terms. Operators group to the left. */
static struct term join(struct term left, struct ppl_term sign, struct term right)
{
    enum binding binding = sign.kind == '+' || sign.kind == '-' ? SUM : PRODUCT;
    bool is_function = sign.kind == PPL_TERM_MIN || sign.kind == PPL_TERM_MAX;
    bool wrap_left = left.binding < binding, wrap_right = right.binding <= binding;
    char *text =
        is_function
            ? cli_print("%s(%s, %s)", ppl_term_text(sign).text, left.text, right.text)
            : cli_print("%s%s%s %c %s%s%s", wrap_left ? "(" : "", left.text, wrap_left ? ")" : "",
                        sign.kind, wrap_right ? "(" : "", right.text, wrap_right ? ")" : "");
    free(left.text);
    free(right.text);
    return (struct term){text, is_function ? ATOM : binding};
}

char *cli_formula_text(const PAPI_event_info_t *info)
{
    struct ppl_formula formula;
    struct term stack[PPL_MAX_TERMS] = {0};
    size_t depth = 0;
    ppl_formula_of_event(&formula, info, 0);
    for (const struct ppl_term *term = formula.terms; term < formula.terms + formula.length;
         term++) {
        if (ppl_term_is_operator(*term) && depth >= 2) {
            depth--;
            stack[depth - 1] = join(stack[depth - 1], *term, stack[depth]);
        } else {
            stack[depth++] =
                (struct term){cli_copy(term->kind == PPL_TERM_OPERAND  ? info->name[term->value]
                                       : term->kind == PPL_TERM_NUMBER ? ppl_term_text(*term).text
                                                                       : "(cycles per second)"),
                              ATOM};
        }
    }
    return stack[0].text;
}
