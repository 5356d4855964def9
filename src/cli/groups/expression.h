/* A formula as people write it, with names where a compiled one has operands. */
#ifndef CLI_GROUPS_EXPRESSION_H
#define CLI_GROUPS_EXPRESSION_H

#include "common/formula.h"

/** Appends the terms that a name stands for. One in braces can only be an event. */
typedef void expression_name(void *context, const char *name, bool is_in_braces,
                             struct ppl_formula *formula);

/** False, with a @p flaw, if the text is no formula or becomes too long. */
bool expression_compile(struct ppl_formula *formula, const char *text, expression_name *on_name,
                        void *context, struct ppl_formula_flaw *flaw);

#endif
