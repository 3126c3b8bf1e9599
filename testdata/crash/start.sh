COMMAND="git-deckent start"

finish() {
	work_is_there
	deckent status --json || :
	case $(sed -n 's/^    "status": "\(.*\)".*/\1/p' "$HOME/out" | head -1) in
	'' | PLANNING) deckent start ;;
	PAUSED | COMPLETE) deckent start --resume ;;
	*) return 1 ;;
	esac
	last=$(ls .agentdeck/worktrees | tail -1)
	ls ".agentdeck/worktrees/$last" | sed 's/^00.-//' | same files
}

tender_spots() {
	echo 'kill-git ^git update-ref.*: rename .*/judged$'
	echo 'kill-command : write .*/info/exclude$'
	echo 'kill-git ^git update-ref.*: create .*/combined.lock$'
	echo 'kill-supervisor ^git-deckent internal supervise'
	echo 'no-data-fits ^git-deckent internal sprint.*: create .*/flocks/worktrees$'
	echo 'kill-all ^git reset.*: write .*/task-001-002/b$'
}
