COMMAND="git-deckent new"

finish() {
	[ $SUCCEEDED = false ] || [ "$STATE" = OPEN ]
	# Whatever the state, a worktree that is left shows no work that nobody did.
	[ ! -e "$TREE" ] || describe "$TREE" | same tree
	case $STATE in
	'') ;;
	TODO) deckent kill $ID && deckent clean $ID ;;
	*) deckent clean $ID ;;
	esac
	[ ! -e "$TREE" ]
	[ -z "$(git branch --list 'agentdeck/*')" ]
	deckent new --json
	describe "$(sed -n 's/^  "path": "\(.*\)",/\1/p' "$HOME/out")" | same tree
	[ "$(git worktree list | grep -c task-)" = 1 ]
}

tender_spots() {
	echo 'kill-all ^git worktree add.*: write .*/commondir$'
	echo 'kill-all ^git reset.*: write .*/b$'
}
