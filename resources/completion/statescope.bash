# shellcheck shell=bash
# Completion for statescope and statescope-inspector. Commands and options come from the program's own --help.

_statescope_offer() {
    local word
    while IFS= read -r word; do
        [[ $word == "$current"* ]] && COMPREPLY+=("$word")
    done
}

_statescope() {
    local program=${1/#\~/$HOME} current=$2 previous=$3 command=() i
    COMPREPLY=()
    # The shell splits --option=value at the equals sign.
    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}

    if [[ $program != *-inspector ]]; then
        if ((COMP_CWORD == 1)) || [[ ${COMP_WORDS[1]} == help ]]; then
            _statescope_offer < <(
                "$program" --help 2>/dev/null | sed -n '/^Commands:/,/^$/s/^  \([a-z-]*\) .*/\1/p'
                ((COMP_CWORD == 1)) && printf '%s\n' help --help --version
            )
            compopt +o default 2>/dev/null
            return 0
        fi
        command=("${COMP_WORDS[1]}")
    fi

    for ((i = 1; i < COMP_CWORD; i++)); do
        [[ ${COMP_WORDS[i]} == -- ]] || continue
        if [[ ${command[0]-} =~ ^(run|replay|explore)$ && $current != */* ]] && ((i == COMP_CWORD - 1)); then
            _statescope_offer < <(compgen -c -- "$current")
        fi
        return 0
    done

    local help options value
    help=$("$program" "${command[@]}" --help 2>/dev/null)
    options=$(sed -n '/^Options:/,/^$/p' <<<"$help")
    [[ $previous == -* ]] && value=$(grep -E -e "^ +(-., )?$previous(, [a-z-]+)? [A-Z]" <<<"$options" 2>/dev/null)
    if [[ -z ${value-} ]]; then
        # Where nothing is offered, the shell completes file names.
        [[ $current == -* ]] && _statescope_offer < <(sed -n 's/^ *\(-., \)\{0,1\}\(--[a-z-]*\).*/\2/p' <<<"$options")
        return 0
    fi

    case $previous in
    --pid) _statescope_offer < <("${program%-inspector}" list 2>/dev/null | awk '/running|paused/ && $1 + 0 { print $1 }') ;;
    --format) _statescope_offer < <(sed -n 's/^  \([a-z]*\)  *\.[a-z].*/\1/p' <<<"$help") ;;
    # These describe themselves as a list of their values.
    --sort | --theme) _statescope_offer < <(sed 's/.*  //; s/ ([^)]*)//; s/ or /, /' <<<"$value" | tr -s ', ' '\n') ;;
    esac
    [[ $value == *" FILE "* || $value =~ " "(DIR|FOLDER)" " ]] || compopt +o default 2>/dev/null
    return 0
}

complete -o default -F _statescope statescope statescope-inspector
