/* The LLVM in PoCL gives the thread that first compiles a signal stack of its own. AddressSanitizer would
 * take that for the one that it made, and abort when the thread ends. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier) */
__attribute__((visibility("default"))) const char *__asan_default_options(void)
{
    return "use_sigaltstack=0";
}
