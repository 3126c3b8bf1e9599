COMMAND="git-deckent restore $ID"

prepare() {
	work
	describe "$TREE" | same tree
	git-deckent clean $ID --discard
}

finish() {
	[ $SUCCEEDED = false ] || [ "$STATE" = OPEN ]
	[ "$STATE" = OPEN ] || deckent restore $ID
	describe "$TREE" | same tree
}

tender_spots() {
	echo 'one-write-fails : write .*/gitdir'
	echo 'one-write-fails ^git checkout-index.*: write .*/src/c$'
}
