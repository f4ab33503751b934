# Prints what an interactive zsh offers for each line of the input, as one line of words.
#
# Usage: zsh -f complete.zsh FOLDER_WITH_THE_COMPLETION
zmodload zsh/zpty
zpty shell zsh -f -i
zpty -w shell "fpath=(${(q)1} \$fpath); autoload -U compinit; compinit -u -D"
# Every completion function offers its words through compadd.
zpty -w shell 'compadd() { local -a found; if [[ ${@[(I)-[ODA]]} == 0 ]]; then builtin compadd -O found "$@"; offered+=($found); fi; builtin compadd "$@" }'
zpty -w shell 'report() { offered=(); zle complete-word; BUFFER=; print -r -- "<""<$offered>"">" }; zle -N report; bindkey "^I" report; unsetopt autolist'
while IFS= read -r line; do
    zpty -w -n shell "$line"$'\t'
    zpty -r shell answer '*<<*>>*' || exit
    print -r -- ${${answer##*<<}%%>>*}
done
zpty -d shell
