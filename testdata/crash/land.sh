COMMAND="git-deckent land $ID"

prepare() {
	work
	echo theirs >src/c
	git commit -qm Theirs src/c
	describe . | same before
	describe "$TREE" | same tree
}

finish() {
	if [ "$STATE" = DONE ]; then
		case $OUTPUT in *'nothing has'*) return 1 ;; esac
		describe . | same after
		deckent land --undo
		describe . | same before
	else
		[ $SUCCEEDED = false ]
		describe . | same before
		deckent land $ID
		describe . | same after
	fi
	describe "$TREE" | same tree
}

tender_spots() {
	echo 'kill-git ^git update-ref -m deckent: land.*: remove .*/HEAD.lock$'
	echo 'kill-all ^git read-tree -m.*: write .*/repo/long$'
	echo 'kill-all ^git commit .*: write .*/agentdeck/landing-scratch.lock$'
	echo 'kill-command ^git-deckent land.*: rename .*/repo/.git/index$'
	echo 'kill-all ^git update-ref -m deckent: land.*: rename .*/heads/main$'
	echo 'kill-all ^git worktree add.*: write .*/commondir$'
	echo 'one-write-fails ^git commit .*: write .*/COMMIT_EDITMSG$'
}
