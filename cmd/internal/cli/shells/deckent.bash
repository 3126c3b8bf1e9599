# Completion for git deckent in bash, and the function deckent-cd.

deckent-cd() {
	local dir
	dir=$(git deckent path "$@") && cd -- "$dir"
}

__deckent_words() {
	git ${__git_C_args:+"${__git_C_args[@]}"} deckent __complete -- "$@" 2>/dev/null | cut -f1
}

# Git's own completion calls this, having set these variables.
_git_deckent() {
	local at=${__git_cmd_idx:-1}
	__gitcomp_nl "$(__deckent_words "${words[@]:at+1:cword-at}")" "" "${cur#--*=}"
}

__deckent_complete() {
	local word given=("${COMP_WORDS[@]:1:COMP_CWORD}")
	[[ $1 == deckent-cd ]] && given=(path "${given[@]}")
	COMPREPLY=()
	while read -r word; do
		COMPREPLY+=("$word")
	done < <(__deckent_words "${given[@]}")
}

complete -o default -F __deckent_complete git-deckent deckent deckent-cd
