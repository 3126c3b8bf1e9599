. "$SCENARIOS/clean.sh"

# A copied worktree would count as touched, so each trial makes its own.
prepare() { :; }
before_each() {
	work
	describe "$TREE" | same tree
}

finish() {
	[ $SUCCEEDED = false ] || [ "$STATE" = CLEANED ]
	[ "$STATE" = CLEANED ] || deckent clean $ID --discard
	ls .git/deckent/spares | wc -l >>"$HOME/spares"
	[ "$(head -1 "$HOME/spares")" = 1 ]
	# The next task gets nothing of this one's, and takes nothing from it.
	deckent new
	describe "${TREE%1}2" | same next
	deckent restore $ID
	describe "$TREE" | same tree
}
