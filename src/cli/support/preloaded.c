/*
 * A library that is preloaded beside libpapi. It has the soname libpapi.so and needs the real one,
 * so that dlopen("libpapi.so") leads to the library that was chosen, whatever the search path.
 */

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
const char *__asan_default_options(void);

/*
 * AddressSanitizer refuses to start behind a preloaded library, which might replace malloc(). Ours
 * do not. This holds even if a script sets ASAN_OPTIONS.
 */
const char *__asan_default_options(void)
{
    return "verify_asan_link_order=0";
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
