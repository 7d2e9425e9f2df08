# Bash completion for pixcl. The words come from `pixcl help`, so they are always the current ones.
# shellcheck shell=bash

# The labels in the tables of `PROGRAM help [TOPIC]` whose heading starts with HEADING.
_pixcl_labels() {
    local program=$1 heading=$2
    "$program" help "${@:3}" 2>/dev/null |
        sed -En "/^($heading)/,/^\$/s/^  ([^ ()[]+).*/\\1/p"
}

# The keywords that the word after a step or setting may be.
_pixcl_keywords() {
    "$1" help "$2" 2>/dev/null | sed '/^  [a-z_]*, -/,$d' | tr -s ' \n' ' ' |
        grep -o 'One of [^.]*' | head -n 1 | cut -c 8- | tr -d ,
}

_pixcl() {
    local program=${1/#\~/$HOME} word=$2 previous=$3 command=${COMP_WORDS[1]} choices=
    local tools='convert identify mogrify composite montage compare' at=$COMP_CWORD
    if [[ " magick $tools " == *" ${program##*/} "* ]]; then # a link, under ImageMagick's name
        command=${program##*/} at=$((at + 1))
        program=$(realpath "$(type -P "$program")")
    fi
    local tool=${COMP_WORDS[COMP_CWORD - at + 2]-}
    if [[ $command == magick ]] && ((at > 2)) && [[ " $tools " == *" $tool "* ]]; then
        command=$tool
    fi

    if ((at == 1)); then
        choices="$(_pixcl_labels "$program" Commands) --help --version"
    elif [[ $word == --* ]]; then
        choices=$(_pixcl_labels "$program" Options "$command")
    elif [[ $command == help ]]; then
        choices=$(_pixcl_labels "$program" 'Commands|Steps|Settings')
    elif [[ $word == [-+]* && " batch magick $tools " == *" $command "* ]]; then
        choices=$({
            _pixcl_labels "$program" Options: "$command" | grep -v '^--'
            _pixcl_labels "$program" 'Steps|Settings'
        } | awk '!seen[$0]++')
    elif [[ $previous == --device ]]; then
        choices="auto cpu gpu opencl"
    elif [[ $previous == [-+][a-z]* ]]; then
        choices=$(_pixcl_keywords "$program" "$previous")
    elif [[ $command == magick && $word ]] && ((at == 2)); then
        choices=$tools
        compgen -f -- "$word" >/dev/null && choices= # an input is more likely
    fi

    local choice
    COMPREPLY=()
    for choice in $choices; do
        [[ ${choice,,} != "${word,,}"* ]] || COMPREPLY+=("$choice")
    done
}

# ImageMagick's names are taken only where they lead to pixcl.
_pixcl_register() {
    local name
    complete -o default -F _pixcl pixcl
    for name in magick convert identify mogrify composite montage compare; do
        if [[ $(realpath -q "$(type -P "$name")") == */pixcl ]]; then
            complete -o default -F _pixcl "$name"
        fi
    done
}
_pixcl_register
