# shellcheck shell=bash disable=SC2034
# Prints what bash offers for each line of the input, as one line of words.
#
# Usage: bash complete.bash FOLDER_WITH_THE_COMPLETION
# shellcheck source=resources/completion/statescope.bash
source "$1/statescope.bash"
while IFS= read -r line; do
    read -ra COMP_WORDS <<<"$line"
    [[ $line == *' ' ]] && COMP_WORDS+=('')
    COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
    _statescope "${COMP_WORDS[0]}" "${COMP_WORDS[COMP_CWORD]}" "${COMP_WORDS[COMP_CWORD - 1]}"
    echo "${COMPREPLY[*]}"
done
