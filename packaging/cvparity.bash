# shellcheck shell=bash
# Bash completion for cvparity. It asks the program for its commands, options and routines.

_cvparity() {
    local program=${1/#\~\//$HOME/} current=$2 previous=$3 help words=
    COMPREPLY=()
    if ((COMP_CWORD == 1)); then
        words="$("$program" --help 2>/dev/null | sed -n 's/^  \([a-z][a-z-]*\) .*/\1/p') --help --version"
    else
        help=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null) || return 0
        # Bash splits KEY=VALUE into three words. With no words to offer, it offers file names.
        if [[ $previous == = || ${COMP_WORDS[COMP_CWORD]} == = ]]; then
            return 0
        elif [[ $previous == --backend || $previous == --against ]]; then
            words="gpu ref"
        elif [[ $previous == --level || $previous == --profile || $previous == --for ]]; then
            # Of these words, those that the option's help names. That of list names no level.
            words=$(grep -- "^  $previous " <<<"$help" |
                grep -owE 'quick|full|huge|all|strict|portable|check|bench|sweep' | sort -u)
        elif [[ $previous == --format ]]; then
            words=$(sed -n 's/^  \([a-z][a-z]*\) .*/\1/p' <<<"$help")
        elif [[ $previous == --* && $help == *$'\n'"  $previous "[[:upper:]]* ]]; then
            return 0
        elif [[ $current == -* ]]; then
            words=$(sed -n 's/^  \(--[a-z0-9-]*\).*/\1/p' <<<"$help")
        elif [[ ${help%%$'\n'*} == *FILTER* || (${help%%$'\n'*} == *ROUTINE* && $COMP_CWORD == 2) ]]; then
            words=$("$program" list --routines 2>/dev/null)
        fi
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}

complete -o default -F _cvparity cvparity
