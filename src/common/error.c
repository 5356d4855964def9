#include "common/error.h"

#include "hal/errand.h"
#include "hal/memory.h"
#include "hal/symbols.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>

enum { MESSAGE_SIZE = 1024 };

/* Mapped on a thread's first failure: too large for thread-local storage, and the heap is out of
 * bounds in a signal handler. */
struct messages {
    char seen[MESSAGE_SIZE], trial[MESSAGE_SIZE];
};

static PPL_THREAD_LOCAL struct {
    struct messages *messages;
    unsigned trials;
    bool has_failed;
} self;

static int latest_code;
static pthread_key_t exit_key;
static bool has_exit_key;

static void release_messages(void *messages)
{
    self.messages = NULL;
    self.has_failed = false;
    ppl_hal_unmap_pages(messages, sizeof(struct messages));
}

/* Every part of the library that leaves a handler behind links this file. */
__attribute__((constructor)) static void create_exit_key(void)
{
    ppl_hal_stay_loaded();
    has_exit_key = pthread_key_create(&exit_key, release_messages) == 0;
}

static char *current_message(void)
{
    if (!self.messages)
        return NULL;
    return self.trials ? self.messages->trial : self.messages->seen;
}

void ppl_record_failure(int code, const char *format, ...)
{
    if (ppl_errand_is_wanted())
        return;
    if (!self.trials) {
        self.has_failed = true;
        __atomic_store_n(&latest_code, code, __ATOMIC_RELAXED);
    }
    if (!self.messages) {
        self.messages = ppl_hal_map_pages(sizeof *self.messages);
        if (!self.messages)
            return;
        if (has_exit_key)
            pthread_setspecific(exit_key, self.messages);
    }

    /* An argument may be the present message. */
    char text[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    ppl_copy_text(current_message(), MESSAGE_SIZE, text);
}

void ppl_error_prefix(const char *format, ...)
{
    char *message = current_message();
    if (!message || ppl_errand_is_wanted())
        return;

    /* The context may hold a user's long name, and must leave room for the cause. */
    char text[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text / 2, format, arguments);
    va_end(arguments);
    size_t length = strlen(text);
    ppl_copy_text(text + length, sizeof text - length, ": ");
    ppl_copy_text(text + length + 2, sizeof text - length - 2, message);
    ppl_copy_text(message, MESSAGE_SIZE, text);
}

const char *ppl_error_message(void)
{
    const char *message = current_message();
    if (message)
        return message;
    return self.has_failed || self.trials ? "out of memory, even for the message; free some" : "";
}

int ppl_error_latest_code(void)
{
    return __atomic_load_n(&latest_code, __ATOMIC_RELAXED);
}

void ppl_trial_begin(void)
{
    self.trials++;
}

void ppl_trial_end(void)
{
    self.trials--;
}
