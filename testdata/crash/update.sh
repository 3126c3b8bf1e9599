COMMAND="git-deckent update $ID"

prepare() {
	work
	describe "$TREE" | same before
	sed -i s/1/one/ long
	echo theirs >src/c
	echo theirs >added
	git rm -q src/d
	git add long src added
	git commit -qm Theirs
}

finish() {
	[ "$STATE" = OPEN ]
	if [ -e "$TREE/added" ]; then
		describe "$TREE" | same after
		deckent update $ID --undo
		describe "$TREE" | same before
	else
		[ $SUCCEEDED = false ]
		describe "$TREE" | same before
		deckent update $ID
		describe "$TREE" | same after
	fi
}

tender_spots() {
	echo 'kill-git ^git read-tree.*: write .*/long$'
	echo 'nothing-fits ^git read-tree.*: create long$'
}
