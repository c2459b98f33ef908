#!/bin/sh
# Writes the C files that the build generates. A file is touched only when its text changes.
#   generate.sh registry OUT FILE...   lists the workloads and variants that the files define
#   generate.sh commands OUT FILE...   lists the commands that the files define
#   generate.sh views    OUT FILE...   lists the views that the files define
#   generate.sh embed    OUT FILE...   embeds the files as text
#   generate.sh needed   OUT ROOT... -- FILE...   embeds those of the files that the roots need
#   generate.sh version  OUT PATHS FLAGS PATTERN:FLAGS...   records the commit, edits under the paths, and the flags
#   generate.sh text     OUT WORD...   records the words, for other files to depend on
set -eu

# list TYPE ARRAY FILE...: an array of every "const struct TYPE name = {" in the files, and of the elements of
# every "const struct TYPE name[COUNT] = {".
list() {
    type=$1 array=$2
    shift 2
    names=$(sed -n "s/^const struct $type \([a-z0-9_]*\) = {.*/\1/p" "$@")
    tables=$(sed -n "s/^const struct $type \([a-z0-9_]*\)\[\([0-9]*\)\] = {.*/\1:\2/p" "$@")
    for name in $names; do echo "extern const struct $type $name;"; done
    for table in $tables; do echo "extern const struct $type ${table%:*}[];"; done
    echo "const struct $type *const ${array}[] = {"
    for name in $names; do echo "    &$name,"; done
    for table in $tables; do seq -f "    &${table%:*}[%.0f]," 0 $((${table#*:} - 1)); done
    echo "    0};"
}

registry() {
    echo '#include "harness/catalog/variant.h"'
    list workload all_workloads "$@"
    list variant all_variants "$@"
}

commands() {
    list command all_commands "$@"
}

views() {
    echo '#include "harness/report/views.h"'
    list view_kind app_views "$@"
}

embed() {
    echo '#include "harness/base/embedded.h"'
    n=0
    for file in "$@"; do
        n=$((n + 1))
        printf '/* %s */\n' "$(cksum <"$file")"
        printf '__asm__(".pushsection .rodata\\nfile_%d: .incbin \\"%s\\"\\n.byte 0\\n.popsection");\n' $n "$file"
        printf 'extern const char file_%d[] __attribute__((visibility("hidden")));\n' $n
    done
    echo 'const struct embedded_file embedded_files[] = {'
    n=0
    for file in "$@"; do
        n=$((n + 1))
        echo "    {\"$file\", file_$n},"
    done
    echo '    {0, 0}};'
}

# As in harness/plan/source.h: a file needs those that it names between double quotes, and a header its .c file.
needed() {
    # shellcheck disable=SC2046 # the list is split into words on purpose
    embed $(awk '
        function visit(file,    line, texts, count) {
            if (seen[file]++)
                return
            while ((getline line <file) > 0)
                for (count = split(line, texts, "\""); count > 1; count--)
                    follow(texts[count])
            close(file)
            if (sub(/\.h$/, ".c", file))
                follow(file)
        }
        function follow(file) { if (file in offered) visit(file) }
        BEGIN {
            for (last = ARGC - 1; ARGV[last] != "--"; last--)
                offered[ARGV[last]]
            for (i = 1; i < last; i++)
                visit(ARGV[i])
            for (i = last + 1; i < ARGC; i++)
                if (ARGV[i] in seen)
                    print ARGV[i]
        }' "$@")
}

literal() {
    printf '"%s"' "$(printf '%s' "$1" | sed 's/[\\"]/\\&/g')"
}

version() {
    commit="" dirty=0
    if [ -e .git ] && commit=$(git rev-parse --verify --quiet HEAD 2>/dev/null); then
        # shellcheck disable=SC2086 # the list is split into words on purpose
        [ -z "$(git --no-optional-locks status --porcelain --untracked-files=normal -- $1)" ] || dirty=1
    fi
    echo '#include "harness/plan/flags.h"'
    echo "const char build_git_commit[] = \"$commit\";"
    echo "const int build_git_dirty = $dirty;"
    printf 'const char build_flags[] = %s;\n' "$(literal "$2")"
    shift 2
    echo 'const struct file_flags build_file_flags[] = {'
    for rule in "$@"; do printf '    {%s, %s},\n' "$(literal "${rule%%:*}")" "$(literal "${rule#*:}")"; done
    echo '    {0, 0}};'
}

what=$1 out=$2
shift 2
mkdir -p "$(dirname "$out")"
case $what in
registry | commands | views | embed | needed | version) "$what" "$@" >"$out.$$" ;;
text) printf '%s\n' "$*" >"$out.$$" ;;
*) echo "generate.sh: unknown kind $what" >&2 && exit 2 ;;
esac
if cmp -s "$out.$$" "$out"; then rm "$out.$$"; else mv "$out.$$" "$out"; fi
