#compdef git-deckent deckent
#description run coding agents in worktrees
# Completion for git deckent in zsh, and the function deckent-cd.

deckent-cd() {
	local dir
	dir=$(git deckent path "$@") && cd -- "$dir"
}

# zsh's completion of git calls this name.
_git-deckent() {
	local line
	local -a given found
	given=("${(@Q)words[2,CURRENT-1]}" "$PREFIX")
	[[ $words[1] == deckent-cd ]] && given=(path "${given[@]}")
	for line in ${(f)"$(git deckent __complete -- "${given[@]}" 2>/dev/null)"}; do
		found+=("${${${${line//\\/\\\\}//:/\\:}/$'\t'/:}%:}")
	done
	compset -P 1 '--*='
	if (($#found)); then
		_describe -t deckent 'git deckent' found
	else
		_files
	fi
}

# The wrapper that comes with git calls this one, under ksh's rules.
_git_deckent() {
	emulate -L zsh
	setopt $_comp_options
	_git-deckent && _ret=0
}

if [[ $funcstack[1] == _git-deckent ]]; then
	_git-deckent "$@"
elif (($+functions[compdef])); then
	compdef _git-deckent git-deckent deckent deckent-cd
fi
