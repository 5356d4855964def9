/* The calling thread's latest failure. All of this is safe in a signal handler. */
#ifndef PPL_COMMON_ERROR_H
#define PPL_COMMON_ERROR_H

#include "common/base.h"

/** Records a message of the form "cause; remedy" and @p code, a PAPI error. */
void ppl_record_failure(int code, const char *format, ...) PPL_PRINTF(2) __attribute__((cold));

/** Records a failure and gives its code. A macro, so that analysers see which code that is. */
#define ppl_fail(code, ...)                        \
    __extension__({                                \
        int failure_ = (code);                     \
        ppl_record_failure(failure_, __VA_ARGS__); \
        failure_;                                  \
    })

#define ppl_out_of_memory() \
    ppl_fail(PAPI_ENOMEM, "out of memory; free some, or raise the limit, and try again")

/** Puts "context: " in front of the recorded message. */
void ppl_error_prefix(const char *format, ...) PPL_PRINTF(1) __attribute__((cold));

/** The recorded message, or "". */
const char *ppl_error_message(void);

/** The code of the latest failure on any thread. */
int ppl_error_latest_code(void);

/**
 * Between these two, which nest, failures are trials: ppl_error_message() tells of them, and
 * afterwards it tells again of the failure from before, which is the one that the user saw.
 */
void ppl_trial_begin(void);
void ppl_trial_end(void);

/** The value of @p result, whose failure is a trial. */
#define PPL_TRIAL(result)      \
    __extension__({            \
        ppl_trial_begin();     \
        int tried_ = (result); \
        ppl_trial_end();       \
        tried_;                \
    })

#endif
