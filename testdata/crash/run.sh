COMMAND="git-deckent run Work"

finish() {
	[ $SUCCEEDED = false ] || [ "$STATE" = REVIEW ]
	work_is_there
	case $STATE in
	REVIEW) grep -q '"verdict": "DONE"' "$HOME/out" || deckent verify $ID ;;
	TODO) deckent spawn $ID && deckent wait $ID ;;
	'') deckent run Work ;;
	*) if [ -e "$TREE" ]; then deckent reply $ID 'Go on'; else deckent retry $ID --run; fi ;;
	esac
	last=$(ls .agentdeck/worktrees | tail -1)
	deckent review "${last#task-}" --patch
	grep '^[-+]' "$HOME/out" | sed 's/000-00.//' | same patch
}

tender_spots() {
	echo 'no-data-fits ^sh .*: write .*\.two$'
}
