# The manual of users' ladders, at a small size.
load ../common

@test "the commands of the manual work, from the ladder that init writes" {
    need_device opencl:0
    awk '/^```/ { is_in = $0 == "```sh"; next } is_in' "$ROOT/docs/ladders.md" >commands.sh
    harness() {
        case $1 in
        run | tune | diff) [[ $1 == diff && $2 != --live ]] || set -- "$@" --size_x 64 --size_y 40 --sample-seconds 0.002 ;;
        esac
        "$FAST" "$@"
    }
    # shellcheck disable=SC1091 # it was just written
    source commands.sh >printed
    [ "$(rows "status != 'ok'")" -eq 0 ]
    [ "$(rows "variant = 'v5'")" -gt 0 ]
    grep -F 'Padding against bank conflicts' ../printed
}
