# Completion for loomglass-cli and loomglass. The words come from the program's own help.

_loomglass_cli() {
    local program=$1 word=$2 help words
    if [[ " ${COMP_WORDS[*]:0:COMP_CWORD} " == *" -- "* ]]; then
        return
    elif [[ $word == -* ]]; then
        help=$("$program" "${COMP_WORDS[@]:1:COMP_CWORD > 1}" --help 2>/dev/null)
        words=$(grep -oE '^ +(-[a-z], ?)?--[a-z-]+' <<<"$help" | tr , ' ')
    elif [[ $program == *-cli ]] && ((COMP_CWORD == 1)); then
        words=$("$program" --help | sed -n '/^Subcommands:/,$s/^  \([a-z-]\+\).*/\1/p')
    elif [[ $word =~ ^[0-9]*$ && ${COMP_WORDS[COMP_CWORD - 1]} != -* ]]; then
        words=$("${program%-cli}-cli" list 2>/dev/null | sed -n 's/^ *\([0-9]\+\)  .*/\1/p')
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}

complete -o default -F _loomglass_cli loomglass-cli loomglass
