COMMAND="git-deckent clean $ID --discard"

prepare() {
	printf '[worktree]\npool = 0\n' >>deckent.toml
	work
	describe "$TREE" | same tree
}

finish() {
	[ $SUCCEEDED = false ] || [ "$STATE" = CLEANED ]
	[ "$STATE" != OPEN ] || describe "$TREE" | same tree
	[ "$STATE" = CLEANED ] || deckent clean $ID --discard
	[ ! -e "$TREE" ]
	git prune
	deckent restore $ID
	describe "$TREE" | same tree
}
