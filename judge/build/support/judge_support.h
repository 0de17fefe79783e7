// For the sources that `explain` rewrites: see mutation/schemata.py and mutation/tracing.py.
// It includes no header, since a name from one might be a variable of the solver.
#pragma GCC system_header
#pragma GCC optimize("O0")  // the build takes longer than all its runs

#define JUDGE_QUOTE(prefix) #prefix
#define JUDGE_SYMBOL(prefix, name) __asm__(JUDGE_QUOTE(prefix) name)
char *judge_getenv(const char *) JUDGE_SYMBOL(__USER_LABEL_PREFIX__, "getenv");
int judge_print(int, const char *, ...) JUDGE_SYMBOL(__USER_LABEL_PREFIX__, "dprintf");

#ifndef JUDGE_LINES

static int judge_mutant;

// A fork server gives each run's argument in the environment.
__attribute__((constructor(101))) static void judge_choose(int count, char **words) {
    const char *digit = judge_getenv("JUDGE_ARGUMENT");
    for (digit = digit ? digit : words[count - 1]; *digit; digit++)
        judge_mutant = 10 * judge_mutant + *digit - '0';
}

#else

static unsigned long judge_counts[JUDGE_LINES], judge_shown[JUDGE_LINES];

static int judge_line(int line) {
    unsigned long count = ++judge_counts[line];
    if (!(count & (count - 1))) judge_print(2, "\036%d#%lu\n", line, count);
    return 1;
}

#define JUDGE_SHOW(function, type, format) \
    static int function(int line, const char *name, type value) { \
        if (judge_shown[line]++ < 12) judge_print(2, "\036%d:%s" format "\n", line, name, value); \
        return 1; \
    }
JUDGE_SHOW(judge_integer, long long, "%lld")
JUDGE_SHOW(judge_unsigned, unsigned long long, "%llu")
JUDGE_SHOW(judge_real, double, "%.12g")
JUDGE_SHOW(judge_text, const char *, "%.40s")

static int judge_test(int line, int outcome) {
    return judge_text(line, "", outcome ? "true" : "false") && outcome;
}

#ifdef __cplusplus

template <class Value> static auto judge_show(int line, const char *name, const Value &value, int)
    -> decltype(value % 1, judge_integer(line, name, value)) {
    return (value > 0 ? judge_unsigned(line, name, value) : judge_integer(line, name, value));
}
template <class Value> static auto judge_show(int line, const char *name, const Value &value, int)
    -> decltype(judge_text(line, name, value.c_str())) {
    return judge_text(line, name, value.c_str());
}
template <class Value> static auto judge_show(int line, const char *name, const Value &value, long)
    -> decltype(judge_real(line, name, value)) {
    return judge_real(line, name, value);
}
template <class Value> static int judge_show(int, const char *, const Value &, ...) { return 1; }
#define judge_value(line, name, value) judge_show(line, name, value, 0)

#else

static int judge_other(int line, ...) { return line > 0; }
#define judge_value(line, name, value) _Generic((value), \
    _Bool: judge_integer, char: judge_integer, short: judge_integer, int: judge_integer, \
    long: judge_integer, long long: judge_integer, unsigned: judge_unsigned, \
    unsigned long: judge_unsigned, unsigned long long: judge_unsigned, float: judge_real, \
    double: judge_real, long double: judge_real, default: judge_other)(line, name, value)

#endif
#endif
