# shellcheck shell=bash
# Completion for sightline and sightlined. It reads --help as you type, so it always fits them.

# Offers the lines of standard input that start with $1. They are quoted, and never expanded.
_sightline_offer() {
    local line
    while IFS= read -r line; do
        [[ $line != "$1"* ]] || COMPREPLY+=("$(printf %q "$line")")
    done
}

# Prints the value that an option takes in the help text $1, if it takes one.
_sightline_value() {
    awk -v option="$2" '$1 == option && /^  -[^ ]+ [^ ]/ { print $2 }' <<<"$1"
}

_sightline() {
    local program=$1 typed=$2 previous=$3 help commands command='' value word i
    local words=() server=() operands=0
    help=$("$program" --help 2>/dev/null)
    commands=$(sed -n '/^Commands:/,/^$/s/^  \([a-z][a-z0-9-]*\).*/\1/p' <<<"$help")

    # COMP_WORDS would split HOST:PORT.
    read -ra words <<<"${COMP_LINE:0:COMP_POINT}_"
    for ((i = 1; i < ${#words[@]} - 1; i++)); do
        word=${words[i]}
        if [[ $word == -* ]]; then
            [[ $word != --server ]] || server=(--server "${words[i + 1]}")
            [[ -z $(_sightline_value "$help" "$word") ]] || ((++i))
        elif [[ -z $command ]] && grep -qxF -- "$word" <<<"$commands"; then
            command=$word
            help=$("$program" "$command" --help 2>/dev/null)
        else
            ((++operands))
        fi
    done

    COMPREPLY=()
    value=$(_sightline_value "$help" "$previous")
    if [[ -n $value ]]; then
        [[ $value != *'|'* || $value == *[[:upper:]]* ]] || _sightline_offer "$typed" <<<"${value//|/$'\n'}"
    elif [[ $typed == -* ]]; then
        _sightline_offer "$typed" < <(grep -oE '^  --[a-z0-9-]+(, --[a-z0-9-]+)*' <<<"$help" |
            grep -oE -- '--[a-z0-9-]+')
    elif [[ -n $commands && -z $command ]]; then
        _sightline_offer "$typed" <<<"$commands"
    elif [[ $operands == 0 && -n $command && $help =~ ^Usage:\ [^\ ]+\ [^\ ]+\ \[?WORLD ]]; then
        _sightline_offer "$typed" < <("$program" "${server[@]}" worlds --timeout 1 --format csv 2>/dev/null |
            tail -n +2 | cut -d, -f1)
    fi
}

# With no offers, bash completes file names.
complete -o default -F _sightline sightline sightlined
