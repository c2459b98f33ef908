/* Two workarounds for AddressSanitizer.
 *
 * The LLVM in PoCL gives the thread that first compiles a signal stack of its own. The sanitizer would take
 * that for the one that it made, and abort when the thread ends.
 *
 * Up to GCC 13 it guesses the bounds of a loaded library's thread-local block from its address. Now and then
 * it guesses wrong, and the leak check crashes at exit. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier) */
__attribute__((visibility("default"))) const char *__asan_default_options(void)
{
    return "use_sigaltstack=0:intercept_tls_get_addr=0";
}
