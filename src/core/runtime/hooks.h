/* How the runtime reaches the layers above it. Both calls need the library's lock. */
#ifndef PPL_CORE_RUNTIME_HOOKS_H
#define PPL_CORE_RUNTIME_HOOKS_H

/** What a layer does on one occasion. It runs under the lock, and stays for good. */
struct ppl_hook {
    enum ppl_occasion {
        PPL_IN_FORKED_CHILD,
        PPL_THREAD_LEAVES, /* the caller, which is registered, exits or unregisters */
    } occasion;
    void (*run)(void);
    struct ppl_hook *next;
};

/** Hooks run in the order of their adding. Adding one again does nothing. */
void ppl_hook_add(struct ppl_hook *hook);

void ppl_hooks_run(enum ppl_occasion occasion);

#endif
