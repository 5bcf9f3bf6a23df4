# bash completion for aivsim. The program lists the words, so they are those of its own tables.
# shellcheck shell=bash

_aivsim() {
    local word words typed=${COMP_WORDS[COMP_CWORD]} before=("${COMP_WORDS[@]:1:COMP_CWORD-1}")
    if [[ $typed == = ]]; then
        before+=("=")
        typed=
    fi
    mapfile -t words < <("$1" --complete "${before[@]}" "$typed" 2>/dev/null)
    COMPREPLY=()
    for word in "${words[@]}"; do
        if [[ $word == FILE ]]; then
            compopt -o filenames 2>/dev/null
            mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$typed")
        else
            COMPREPLY+=("$word")
        fi
    done
}

complete -F _aivsim aivsim
